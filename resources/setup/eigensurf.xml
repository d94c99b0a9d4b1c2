<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-eigensurf">
    <comment>Eigensurf project</comment>
    <icon name="eigensurf"/>
    <glob pattern="*.eigensurf"/>
  </mime-type>
</mime-info>
