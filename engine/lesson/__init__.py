"""The course project: worked, checked, typeset, and set for groups."""
