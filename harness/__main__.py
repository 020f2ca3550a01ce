import os
import sys

if __name__ == "__main__":
    # `python -m` searches the working directory first, where a student's random.py would replace Python's own.
    if sys.path and os.path.abspath(sys.path[0]) == os.getcwd():
        sys.path.append(sys.path.pop(0))

    from harness.cli.main import main

    raise SystemExit(main())
