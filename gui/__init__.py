"""The window. Qt only: all mathematics is in the engine."""
