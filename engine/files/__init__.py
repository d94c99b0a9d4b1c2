"""Reading and writing webs. docs/formats.md describes the formats."""

from typing import TYPE_CHECKING

from ..lazy import lazy_names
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

__getattr__ = lazy_names(
    __name__,
    {
        ".content": ("read_text",),
        ".keywords": ("parse_keywords",),
        ".opening": ("Opened", "load", "open_text", "open_web"),
        ".roles": ("Roles", "guess_roles", "preview"),
        ".writers": ("WEB_WRITERS", "table_text", "write_table", "write_web"),
    },
)
