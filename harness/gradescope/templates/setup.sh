#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Written by `harness gradescope`.
set -euo pipefail
umask 022  # Student code runs as an unprivileged user, who must be able to read the libraries.
root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)
opens_window=@WINDOW@
libraries=(@LIBRARIES@)

has() { python3 -I -c "$1" >/dev/null 2>&1; }
missing=()
has 'import ensurepip, venv' || missing+=(python3-venv)
has 'import ctypes; ctypes.CDLL("libseccomp.so.2")' || missing+=(libseccomp2)
if $opens_window; then
    has 'import tkinter' || missing+=(python3-tk)
    command -v Xvfb >/dev/null || missing+=(xvfb)
fi
if ((${#missing[@]})); then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends "${missing[@]}"
fi
if ! has 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "The harness needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi

# Gradescope's own programs use the system's Python, so nothing is installed there.
python3 -I -m venv --clear "$root/venv"
"$root/venv/bin/python" -I -m pip install --no-cache-dir "$root/source/@WHEEL@" ${libraries[@]+"${libraries[@]}"}
chmod go+x "$root"
chmod go-rwx "$root/source"

# Run the reference now: a broken assignment fails the build, and no upload has to wait for that run.
"$root/venv/bin/python" -I -X utf8 -m harness.gradescope prepare "$root"
