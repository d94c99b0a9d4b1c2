"""A folder of assignments: data files and a handout for each group, and answer keys apart."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import polars as pl

from .. import files
from ..arrays import Floats
from ..errors import EigensurfError, FileError
from ..files.project import Project, write_project
from ..kernels import THREADS, in_threads
from ..picture import layout
from ..progress import Progress, part, quiet
from ..rank import DEFAULT_ALPHA
from ..text import match
from ..wording import count, listed
from .blocks import Block, Paper, Section, WebFigure, say
from .exercises import Recipe, exercises
from .iterating import run_power, stopping_rule
from .notation import one_line, rich
from .numbers import setting
from .pdf import pdf_of
from .problem import Problem
from .solution import link_table, rules_text, worked_solution

HANDOUTS, KEYS = "handouts", "keys"
_GROUP_FILES = ("handout.pdf", "links.csv", "keywords.txt", "queries.txt", "web.eigensurf")

# A `{}` is "row" or "column".
_COURSE_TASKS = (
    "Write down the adjacency matrix and the raw Google matrix $G$, with its {} sums.",
    "Decompose $G$. Is 1 an eigenvalue? Is the dominant eigenvector non-negative?",
    "Find and fix any dangling pages. Decompose the fixed $G$.",
    "Scale an eigenvector of eigenvalue 1 to sum 1 and rank the pages. Is it unique?",
    "Run the power method on $G$. Does it stop, after how many steps, and at which vector?",
    "Is the web strongly connected before the dangling fix? Is it afterwards?",
    "Form $αG + (1 − α)E$ with $E = 𝟏𝟏^T/n$. Rank by it, and compare the rankings.",
)
_SMOOTHING_TASKS = (
    "Write down the adjacency matrix $A$.",
    "Add $ε$ to every entry.",
    "Divide each {} by its sum to get the Google matrix $G$.",
    "Decompose $G$. What is its largest eigenvalue?",
    "Scale its eigenvector to sum 1 and rank the pages.",
    "Run the power method. After how many steps does it stop, and at which vector?",
)


def _group_name(group: int) -> str:
    return f"group-{group:02}"


def planned(recipe: Recipe, folder: Path) -> Iterator[Path]:
    for name in map(_group_name, range(1, recipe.groups + 1)):
        yield from (folder / HANDOUTS / name / file for file in _GROUP_FILES)
        yield folder / KEYS / f"{name}-key.pdf"
    yield from (folder / KEYS / "answers.csv", folder / KEYS / "recipe.txt")


def in_the_way(recipe: Recipe, folder: Path) -> str:
    """A sentence on the files that writing would replace, or nothing."""
    found = [path for path in planned(recipe, folder) if path.exists()]
    if not found:
        return ""
    names = listed([path.relative_to(folder).as_posix() for path in found], most=2)
    return f"“{folder.name or folder}” already holds {count(len(found), 'file')} of these: {names}."


def left_over(recipe: Recipe, folder: Path) -> str:
    """A sentence on the groups of an earlier, larger run, which are never deleted; or nothing."""
    own = set(map(_group_name, range(1, recipe.groups + 1)))
    others = sorted(
        path.name for path in (folder / HANDOUTS).glob("group-*") if path.name not in own
    )
    return f"Left from before, and not in answers.csv: {listed(others, most=3)}." if others else ""


def write_assignments(
    recipe: Recipe, folder: str | PathLike[str], overwrite: bool = False, progress: Progress = quiet
) -> None:
    """Everything is made before anything is written, so a refusal or Cancel changes no file."""
    folder = Path(folder)
    if not overwrite and (clash := in_the_way(recipe, folder)):
        raise EigensurfError(f"{clash} Choose another folder, or ask for them to be replaced.")
    problems, contents = list(exercises(recipe, part(progress, 0, 0.05))), []
    for first in range(0, len(problems), THREADS):
        progress(0.05 + 0.95 * first / len(problems), f"Typesetting group {first + 1}")
        batch = problems[first : first + THREADS]
        for made in in_threads(lambda problem: _group_files(recipe.title, problem), batch):
            contents += made
    contents += [_answer_table(problems).write_csv().encode(), _recipe_text(recipe)]
    progress(1, "Writing")
    for path, content in zip(planned(recipe, folder), contents, strict=True):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(folder, f"cannot be written: {error.strerror or error}.") from error
        with files.replacing(path) as temporary:
            temporary.write_bytes(content)


def _group_files(title: str, problem: Problem) -> list[bytes]:
    """The contents of one group's files, and then of its key."""
    web, positions = problem.web, layout(problem.web)
    links = zip(web.sources, web.targets, strict=True)
    terms = zip(web.ids, web.pages["keywords"].to_list(), strict=True)
    key = worked_solution(problem, positions)
    return [
        pdf_of(handout(title, problem, positions)),
        _lines(["from,to", *(f"{web.ids[i]},{web.ids[j]}" for i, j in links)]),
        _lines([f"{page}: {', '.join(words)}" for page, words in terms]),
        _lines(list(problem.queries)),
        _project(problem, positions),
        pdf_of(replace(key, title=f"Answer key: {web.name}", subtitle=one_line(title))),
    ]


def _project(problem: Problem, positions: Floats) -> bytes:
    """One file that opens the web as drawn, with its queries and under the handout's rules."""
    alpha, queries = problem.alpha or DEFAULT_ALPHA, tuple(problem.queries)
    with TemporaryDirectory() as folder:
        path = Path(folder, _GROUP_FILES[-1])
        write_project(Project(problem.web, positions, problem.rules, alpha, queries=queries), path)
        return path.read_bytes()


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def handout(title: str, problem: Problem, positions: Floats) -> Paper:
    """The web, the rules and the tasks. Nothing in it is computed from the scores."""
    caption = rich("An arrow is a link. The same web is in links.csv and web.eigensurf.")
    figure = WebFigure(caption, problem, positions, None)
    tasks = [
        *(_SMOOTHING_TASKS if problem.rules.smoothing else _COURSE_TASKS),
        "Build the term-document matrix $T$. For each query below give $q$, $d = q^TT$ and the "
        "responsive pages, in the order of your final ranking.",
    ]
    numbered = [say(f"*{k}.* {task}", problem.line) for k, task in enumerate(tasks, start=1)]
    queries = [
        say("*({})* {}", *pair) for pair in zip(ascii_lowercase, problem.queries, strict=False)
    ]
    sections = [
        Section("Your web", [figure, link_table(problem)]),
        Section("The rules", _rules(problem), new_page=True),
        Section("Tasks", numbered),
        Section("Queries", queries),
    ]
    return Paper(one_line(title), problem.web.name, sections)


def _rules(problem: Problem) -> list[Block]:
    blocks: list[Block] = [
        say("Each {} of a matrix holds one page's out-links, from A onwards.", problem.line)
    ]
    if epsilon := problem.rules.smoothing:
        blocks.append(say("Smoothing adds $ε = {}$ to every entry.", setting(epsilon)))
    else:
        fix = {
            "all": "links to all $n$ pages, itself included, each with $1/n$",
            "others": "links to every other page, each with $1/(n − 1)$",
            "self": "links to itself alone",
        }[problem.rules.dangling]
        template = (
            "The surfer follows a link with chance $α = {}$, and otherwise jumps to any page."
        )
        blocks.append(say(f"A page without out-links, if there is one, is fixed so that it {fix}."))
        blocks.append(say(template, setting(problem.alpha or 0)))
    template = (
        "The power method starts from the uniform vector and stops once ${}$. Scale scores to sum "
        "1, and give four decimals."
    )
    return [*blocks, say(template, stopping_rule(problem))]


def _answer_table(problems: list[Problem]) -> pl.DataFrame:
    """One line for each group, to mark from."""
    lines = []
    for group, problem in enumerate(problems, start=1):
        solved = problem.solved(problem.alpha)
        line = {
            "group": group,
            "dangling pages": " ".join(problem.names(problem.links.dangling_rows)),
            "order": problem.order_text(solved),
            "scores from A onwards": " ".join(f"{score:.4f}" for score in solved.scores),
            "power steps": run_power(problem, problem.alpha, quiet).outcome,
        }
        if problem.alpha not in (None, 1):
            line["order without teleportation"] = problem.order_text(problem.solved(1.0))
            line["power steps without teleportation"] = run_power(problem, 1.0, quiet).outcome
        for number, query in enumerate(problem.queries, start=1):
            line[f"query {number}"] = query
            line[f"answer {number}"] = problem.order_text(solved, match(problem.web, query).hits)
        lines.append(line)
    return pl.DataFrame(lines)


def _recipe_text(recipe: Recipe) -> bytes:
    names = ("groups", "pages", "dangling", "traps", "theme", "seed")
    settings = [f"{name}: {getattr(recipe, name)}" for name in names]
    lead = "These settings make the same assignments again."
    return _lines([lead, "", *settings, rules_text(recipe.rules, recipe.alpha)])
