"""The automatic solver on large webs: a plan made once, and compiled sweeps over it for each α."""
