#!/bin/sh
# Puts this copy of Eigensurf in your applications menu, and lets it open .eigensurf files.
# Run it again if you move the folder.
set -e
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
install -m 644 "$here/eigensurf.xml" "$data/mime/packages/"
install -m 644 "$here/eigensurf.svg" "$data/icons/hicolor/scalable/apps/"
# A desktop entry wants \ " ` $ escaped twice over, and % doubled.
program=$(printf '%s' "$here/eigensurf" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/eigensurf.desktop"
    printf 'Exec="%s" %%F\n' "$program"
} > "$data/applications/eigensurf.desktop"
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
echo "Eigensurf is in your applications menu."
