"""Reading and writing webs. docs/formats.md describes the formats."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .atomic import replacing
from .choices import FORMATS, SEPARATORS, Choices

if TYPE_CHECKING:
    from .content import read_text
    from .keywords import parse_keywords
    from .opening import Opened, load, open_text, open_web
    from .roles import Roles, guess_roles, preview
    from .writers import WEB_WRITERS, table_text, write_table, write_web

__all__ = [
    "FORMATS",
    "SEPARATORS",
    "WEB_WRITERS",
    "Choices",
    "Opened",
    "Roles",
    "guess_roles",
    "load",
    "open_text",
    "open_web",
    "parse_keywords",
    "preview",
    "read_text",
    "replacing",
    "table_text",
    "write_table",
    "write_web",
]

_HOMES = {
    ".content": ("read_text",),
    ".keywords": ("parse_keywords",),
    ".opening": ("Opened", "load", "open_text", "open_web"),
    ".roles": ("Roles", "guess_roles", "preview"),
    ".writers": ("WEB_WRITERS", "table_text", "write_table", "write_web"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
