"""A project file as a command's source: what it has saved stands in for options left out."""

from argparse import Namespace
from dataclasses import asdict

from ..files.project import read_project


def adopt_project(args: Namespace) -> None:
    """Fill `args` from the project that it names. A preset sets all saved rules aside."""
    project = read_project(args.source)
    args.saved_terms = project.terms
    if getattr(args, "query", None) == [] and args.queries is None:
        args.query = list(project.queries)
    if "alpha" not in args:
        return
    saved = {} if args.preset else asdict(project.rules)
    # Smoothing excludes α and a teleport set, so the side that was asked for wins.
    if args.alpha is not None or args.teleport_to:
        saved["smoothing"] = None
    if args.smoothing is not None:
        saved["teleport_to"] = ()
    for name, value in saved.items():
        if getattr(args, name) is None:
            setattr(args, name, value or None)
    if args.alpha is None and args.smoothing is None and args.preset != "smoothed":
        args.alpha = project.alpha
