@echo off
rem Sets up what is missing, then starts Eigensurf. "run test" checks it instead.
setlocal
set "PYTHON="
for %%P in ("py -3.15" "py -3" python) do if not defined PYTHON (
    %%~P -c "import sys; sys.exit(sys.version_info < (3, 15))" >nul 2>&1 && set "PYTHON=%%~P"
)
if not defined PYTHON (
    echo Eigensurf needs Python 3.15 or newer: https://www.python.org/downloads/ 1>&2
    pause
    exit /b 2
)
%PYTHON% "%~dp0resources\setup\bootstrap.py" %*
exit /b %errorlevel%
