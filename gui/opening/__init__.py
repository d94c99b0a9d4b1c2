"""Getting a web into the window and out of it again."""
