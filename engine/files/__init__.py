"""Reading and writing webs. docs/formats.md describes the formats."""

from .atomic import replacing
from .choices import FORMATS, SEPARATORS, Choices
lazy from .content import read_text
lazy from .keywords import parse_keywords
lazy from .opening import Opened, load, open_text, open_web
lazy from .roles import Roles, guess_roles, preview
lazy from .writers import WEB_WRITERS, table_text, write_table, write_web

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
