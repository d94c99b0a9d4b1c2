@echo off
rem Lets this copy of Eigensurf open .eigensurf files. Run it again if you move the folder.
set "KEY=HKCU\Software\Classes"
reg add "%KEY%\.eigensurf" /ve /d Eigensurf.Project /f >nul
reg add "%KEY%\Eigensurf.Project" /ve /d "Eigensurf project" /f >nul
reg add "%KEY%\Eigensurf.Project\DefaultIcon" /ve /d "%~dp0Eigensurf.exe,0" /f >nul
reg add "%KEY%\Eigensurf.Project\shell\open\command" /ve /d "\"%~dp0Eigensurf.exe\" \"%%1\"" /f >nul
echo Eigensurf now opens .eigensurf files.
pause
