"""What `run` and `run.bat` do: make the environment, then start Eigensurf, test it or bundle it.

Runs on a bare Python, so it imports only the standard library.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt loads on Linux and does not bring: the library, and its package for apt, dnf and pacman.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
}
PYINSTALLER = "pyinstaller==6.22.3"
INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --needed --noconfirm")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def must(*command: str | Path) -> None:
    """Run a step of the set-up. Its output must not mix with a command's results."""
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        say(f"This step failed: {' '.join(map(str, command))}")
        sys.exit(2)


def install(*what: str) -> None:
    must(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", *what)


def make_environment() -> None:
    """Build .venv, unless it was built here, by this Python, from the present requirements."""
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    python = "{}.{} ".format(*sys.version_info)
    wanted = python + hashlib.sha256(b"".join([*inputs, bytes(ROOT)])).hexdigest()
    stamp = ENVIRONMENT / "made-from"
    found = stamp.read_text() if PYTHON.exists() and stamp.exists() else ""
    if found == wanted:
        return
    say("Setting up Eigensurf. This takes a minute or two, once.")
    stamp.unlink(missing_ok=True)
    # Over the environment of another Python, venv would leave that Python in place.
    if not found.startswith(python):
        must(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
    install("-r", "requirements.txt")
    must(PYTHON, "-m", "compileall", "-q", "engine", "gui")
    stamp.write_text(wanted)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries() -> None:
    if sys.platform != "linux":
        return
    missing = [library for library in QT_LIBRARIES if not loads(library)]
    if not missing:
        return
    for column, installer in enumerate(INSTALLERS):
        if shutil.which(installer.split()[0]):
            packages = sorted({QT_LIBRARIES[library][column] for library in missing})
            if os.geteuid():
                say("The window needs system libraries. Install them with:")
                say(f"  sudo {installer} {' '.join(packages)}")
                sys.exit(2)
            if installer.startswith("apt"):
                must("apt-get", "update", "-qq")
            must(*installer.split(), *packages)
            return
    say(f"The window may need these system libraries: {', '.join(missing)}.")


def test(arguments: list[str]) -> int:
    for check in (
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "--quiet", "."],
        ["pyright", "--pythonpath", str(PYTHON)],
        ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *arguments],
    ):
        if status := subprocess.call([PYTHON, "-m", *check], cwd=ROOT):
            return status
    return 0


def main(arguments: list[str]) -> int:
    make_environment()
    first = arguments[0] if arguments else ""
    # A command is a module of engine/cli, and needs no Qt.
    if first not in ("-h", "--help", *(path.stem for path in ROOT.glob("engine/cli/*.py"))):
        provide_qt_libraries()
    if first == "test":
        return test(arguments[1:])
    if first == "bundle":
        install(PYINSTALLER)
        return subprocess.call([PYTHON, Path(__file__).with_name("bundle.py")])
    command = [str(PYTHON), str(ROOT / "main.py"), *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    return os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
