"""Editing a web: on the canvas, and as text beside it."""
