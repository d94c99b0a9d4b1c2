"""The commands. Each is a module with `configure(parser)` and `run(args) -> exit status`."""
