"""What the fork server loads before it serves. Every fork inherits this, so it must hold nothing private."""

import os
from collections.abc import Callable

from harness.bridge.module_side import host  # noqa: F401
from harness.runner.folder_names import MODULES_FOLDER, REUSED_FOLDER
from harness.runner.in_pytest import cell_survey_main, cross_check_main, main, trial_main  # noqa: F401
from harness.runner.in_pytest.prewarmed_pytest import PrewarmedPytest, warm_up


def load_and_serve(root: str, serve: Callable[[], None]) -> None:
    """Warm pytest up, then call `serve`. `root` is the folder that holds the sandbox's scratch folders."""
    warm_up(os.path.join(root, "warm"))
    PrewarmedPytest(os.path.join(root, REUSED_FOLDER, MODULES_FOLDER), serve).start()
