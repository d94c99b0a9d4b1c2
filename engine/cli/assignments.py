"""`eigensurf assignments`: a different web, handout and answer key for each group."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import EigensurfError
from ..lesson.assignments import HANDOUTS, KEYS, in_the_way, left_over, write_assignments
from ..lesson.exercises import PAGES, Recipe, themes
from ..rank import PRESETS
from ..rank.rules import make_rules
from ..wording import count
from .output import note, progress_bar


def configure(parser: ArgumentParser) -> None:
    add, usual = parser.add_argument, Recipe()
    add("groups", type=int, metavar="N", help="the number of groups")
    add("--out", required=True, metavar="FOLDER", help=f"gets the folders {HANDOUTS} and {KEYS}")
    add("--replace", action="store_true", help="replace the files of an earlier run")
    for flag, default, about in (
        ("--size", usual.pages, f"pages in each web, {PAGES[0]} to {PAGES[1]}"),
        ("--dangling-pages", usual.dangling, "pages without out-links"),
        ("--traps", usual.traps, "small groups of pages that no link leaves"),
        ("--seed", usual.seed, "another seed gives other webs"),
    ):
        add(flag, type=int, default=default, metavar="N", help=f"{about} (default: {default})")
    add("--theme", choices=themes(), default=usual.theme, help="where the keywords come from")
    add("--title", default=usual.title, help="the heading of the handouts")
    add("--preset", choices=PRESETS, help="the rules that the groups must use (default: standard)")
    add("--alpha", type=float, metavar="A", help="the chance of following a link (default: 0.85)")
    add("--smoothing", type=float, metavar="E", help="add E to every entry, in place of α")


def run(args: Namespace) -> int:
    rules, folder = make_rules(preset=args.preset, smoothing=args.smoothing), Path(args.out)
    shape = (args.size, args.dangling_pages, args.traps, args.theme, args.seed)
    recipe = Recipe(args.groups, *shape, args.alpha, rules, args.title)
    if (clash := in_the_way(recipe, folder)) and not args.replace:
        raise EigensurfError(f"{clash} Choose another folder, or add --replace.")
    with progress_bar() as progress:
        write_assignments(recipe, folder, args.replace, progress)
    groups = count(recipe.groups, "group")
    note(f"Wrote handouts for {groups} to {folder / HANDOUTS}, and their keys to {folder / KEYS}.")
    for line in filter(
        None, [clash and "The earlier files were replaced.", left_over(recipe, folder)]
    ):
        note(line)
    return 0
