"""Start Eigensurf."""

from eigensurf.gui.launch import main

if __name__ == "__main__":
    raise SystemExit(main())
