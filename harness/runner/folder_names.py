"""The names of the folders in which a run takes place."""

# The folder of the modules under test, whoever wrote them. On disk it has the name of the assignment's own folder of
# modules, because suites reach it by paths such as `Path(__file__).parent.parent / "reference"`.
MODULES_FOLDER = "reference"

# A scratch folder that is made anew under the same name for each run, so that pytest can be kept ready for it.
REUSED_FOLDER = "reused"
