"""The Learn workspace: four labs in one frame."""
