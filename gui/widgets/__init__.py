"""Building blocks that every workspace uses."""
