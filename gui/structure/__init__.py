"""The Structure workspace: what kind of web this is, and how it may have grown."""
