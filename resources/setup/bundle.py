"""Build the double-click app for this system into dist/. `./run bundle` calls this."""

import compileall
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from importlib.metadata import version as installed_version
from pathlib import Path
from py_compile import PycInvalidationMode

HERE = Path(__file__).resolve().parent

UNUSED_MODULES = [
    *("tkinter", "pydoc_data", "setuptools", "pkg_resources", "pip", "readline", "curses"),
    *("pytest", "_pytest", "hypothesis", "pygments", "igraph", "networkit", "bm25s"),
    *("matplotlib", "pandas", "pyarrow", "PIL", "IPython", "yaml", "jinja2"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtQml"),
]

_UNUSED_FILES = re.compile(
    r"Qt6(Quick|Qml|Pdf|VirtualKeyboard|Network|EglFS|EglFs|Test)|/translations/|opengl32sw"
    r"|plugins/(tls|networkinformation|egldeviceintegrations|generic)/"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vnc|vkkhr)|imageformats/(lib)?q(?!svg|ico)"
    r"|qgtk3|lib(gtk|gdk|atk|atspi|cairo|pango|epoxy)|sklearn/datasets/|pyqtgraph/colors/maps/"
    r"|eigensurf/resources/setup/|\.pyi$"
)

_PROJECT_TYPE = "eigensurf.project"
MAC_DOCUMENT_TYPES = {
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Eigensurf project",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["eigensurf"]},
        }
    ],
}


def is_unused(path: str) -> bool:
    return _UNUSED_FILES.search(path.replace("\\", "/")) is not None


def version() -> str:
    return installed_version("eigensurf")


def stage(root: Path, folder: Path) -> None:
    """Lay the four folders out as the package that they install as, beside the recipe."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("engine", "gui", "resources", "data"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(root / name, folder / "eigensurf" / name, ignore=ignore)
    (folder / "eigensurf" / "__init__.py").touch()
    # The app may stand in a read-only folder, where Python could not keep its bytecode.
    mode = PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(folder / "eigensurf", ddir="eigensurf", quiet=1, invalidation_mode=mode)
    for path in (root / "main.py", HERE / "eigensurf.spec", HERE / "bundle.py"):
        shutil.copy(path, folder)


def write_icons(folder: Path) -> None:
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    for suffix, size in (("ico", 256), ("icns", 512)):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(HERE.parent / "icons" / "eigensurf.svg")).render(painter)
        if not image.save(str(folder / f"icon.{suffix}")):
            sys.exit(f"Qt could not write the icon as .{suffix}.")


def copy_licences(root: Path, folder: Path) -> None:
    """Eigensurf's licence, and those that the installed libraries carry."""
    folder.mkdir(parents=True)
    shutil.copy(root / "LICENSE", folder / "Eigensurf.txt")
    needed = (root / "requirements.txt").read_text().partition("#")[0].lower()
    for library in distributions():
        if f"{library.name.lower()}==" in needed:
            found = [
                f
                for f in library.files or ()
                if re.search(r"-info/.*(LICEN|COPYING)", f.as_posix())
            ]
            texts = [
                f"{library.name} {library.version}",
                *(file.read_text("utf-8") for file in found),
            ]
            (folder / f"{library.name}.txt").write_text("\n\n".join(texts), "utf-8")


def strip_symbols(folder: Path) -> None:
    """Drop the symbols of the largest libraries. numpy's and scipy's must stay as they are."""
    if shutil.which("strip"):
        for pattern in (
            "llvmlite/binding/*.so",
            "_polars*/*.so",
            "typst/*.so",
            "fastexcel/*.so",
            "libpython*",
        ):
            for library in folder.glob(pattern):
                subprocess.run(["strip", "--strip-unneeded", library], check=True)


def main() -> None:
    root = HERE.parents[1]
    work, dist = root / "build" / "bundle", root / "dist"
    stage(root, work)
    write_icons(work)
    copy_licences(root, work / "eigensurf" / "resources" / "licences")
    recipe = ["--noconfirm", "--log-level=WARN", f"--distpath={dist}", "eigensurf.spec"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *recipe], cwd=work, check=True)

    name = f"Eigensurf-{version()}-{platform.system()}-{platform.machine()}"
    app = dist / "Eigensurf"
    if sys.platform == "darwin":
        # Only ditto keeps the links inside an app whole.
        app, archive = dist / "Eigensurf.app", dist / f"{name}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, archive], check=True)
    elif sys.platform == "win32":
        shutil.copy(HERE / "install.bat", app)
        archive = shutil.make_archive(str(dist / name), "zip", dist, app.name)
    else:
        strip_symbols(app / "_internal")
        for path in (HERE / "install.sh", HERE / "eigensurf.desktop", HERE / "eigensurf.xml"):
            shutil.copy(path, app)
        shutil.copy(HERE.parent / "icons" / "eigensurf.svg", app)
        archive = shutil.make_archive(str(dist / name), "gztar", dist, app.name)
    size = sum(os.lstat(path).st_size for path in app.rglob("*"))
    print(f"{app}: {size / 1e6:.0f} MB\n{archive}: {Path(archive).stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
