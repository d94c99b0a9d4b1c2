"""`eigensurf generate`: grow a web from a model."""

from argparse import ArgumentParser, Namespace

from ..files.writers import write_web, writer_for
from ..structure.models import MODELS, SETTINGS, generate
from ..wording import count, listed
from .output import note, progress_bar


def _model_key(typed: str) -> str:
    return typed.lower().replace("_", "-").replace(" ", "-")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", type=_model_key, choices=MODELS, help="%(choices)s"
    )
    add = parser.add_argument
    add("--out", metavar="FILE", required=True, help="its ending chooses the format")
    add("--pages", type=int, default=1000, metavar="N", help="(default: 1000)")
    add("--links", type=int, default=4, metavar="N", help="out-links a page (default: 4)")
    add("--seed", type=int, default=0, metavar="N", help="one seed, one web (default: 0)")
    for name, model in MODELS.items():
        group = parser.add_argument_group(name, model.about)
        for key in model.settings:
            setting = SETTINGS[key]
            group.add_argument(
                f"--{key}",
                type=int if setting.whole else float,
                metavar="N" if setting.whole else "X",
                help=f"{setting.about} (default: {setting.default:g})",
            )


def run(args: Namespace) -> int:
    writer = writer_for(args.out)
    settings = {key: value for key in SETTINGS if (value := getattr(args, key)) is not None}
    with progress_bar() as progress:
        web = generate(args.model, args.pages, args.links, args.seed, progress=progress, **settings)
        write_web(web, args.out)
    note(f"Wrote {count(web.size, 'page')} and {count(len(web.sources), 'link')} to {args.out}.")
    if web.pages.width > 1 and writer.label not in ("GraphML", "GEXF"):
        note(f"To keep each page’s {listed(web.pages.columns[1:])} too, write a .graphml file.")
    return 0
