"""The files of resources/templates, and filling them in."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def template(name: str) -> str:
    return files("eigensurf.resources").joinpath("templates", name).read_text("utf-8")


def filled(name: str, values: Mapping[str, object]) -> str:
    """`<<key>>` becomes its value. Lines from `@if key` or `@unless key` to `@end` are optional.

    Values are put in last and are not read again, whatever they hold.
    """
    lines, conditions = [], []
    for line in template(name).splitlines(keepends=True):
        match line.split():
            case ["@if" | "@unless" as word, key]:
                conditions.append(bool(values[key]) == (word == "@if"))
            case ["@end"]:
                conditions.pop()
            case _ if all(conditions):
                lines.append(line)
    return re.sub(r"<<(\w+)>>", lambda found: str(values[found[1]]), "".join(lines))
