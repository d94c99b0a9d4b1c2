# The PyInstaller recipe. bundle.py prepares the folder that holds it, and runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

STAGE = Path(SPECPATH)
PACKAGE = STAGE / "eigensurf"
sys.path.insert(0, str(STAGE))
from bundle import MAC_DOCUMENT_TYPES, UNUSED_MODULES, is_unused, version

# Readers, commands and workspaces are imported by name, which PyInstaller cannot follow.
modules = [
    ".".join(path.relative_to(STAGE).with_suffix("").parts).removesuffix(".__init__")
    for folder in ("engine", "gui")
    for path in (PACKAGE / folder).rglob("*.py")
]
analysis = Analysis(
    [str(STAGE / "main.py")],
    pathex=[str(STAGE)],
    hiddenimports=[*modules, "eigensurf.resources", "eigensurf.data", "fastexcel"],
    datas=[
        (str(PACKAGE / "resources"), "eigensurf/resources"),
        (str(PACKAGE / "data"), "eigensurf/data"),
        *((str(path), str(path.parent.relative_to(STAGE))) for path in PACKAGE.rglob("*.pyc")),
        *collect_data_files("chardet"),
    ],
    excludes=UNUSED_MODULES,
    # numba caches a kernel only where its source is a file.
    module_collection_mode={"eigensurf": "py"},
)
binaries, datas = ([entry for entry in entries if not is_unused(entry[0])] for entries in (analysis.binaries, analysis.datas))

icon = {"win32": str(STAGE / "icon.ico"), "darwin": str(STAGE / "icon.icns")}.get(sys.platform)
archive = PYZ(analysis.pure)
name = "eigensurf" if sys.platform == "linux" else "Eigensurf"
programs = [EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=False, icon=icon)]
if sys.platform == "win32":
    # A windowed program cannot print, so the commands get one of their own.
    programs.append(EXE(archive, analysis.scripts, exclude_binaries=True, name="eigensurf-cli", icon=icon))
folder = COLLECT(*programs, binaries, datas, name="Eigensurf")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Eigensurf.app",
        icon=icon,
        bundle_identifier="eigensurf.Eigensurf",
        version=version(),
        info_plist={"NSHighResolutionCapable": True, **MAC_DOCUMENT_TYPES},
    )
