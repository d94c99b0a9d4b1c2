"""The files opened last, with the way they were read."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...engine.files import Choices
from ..jobs import Jobs
from ..settings import setting, store_setting
from .request import Request

_MOST = 10
_ROLES = ("links", "pages", "keywords")


def recent() -> list[Request]:
    """Newest first."""
    try:
        return [_request(entry) for entry in json.loads(setting("recent", "[]"))]
    except ValueError, TypeError, KeyError:  # A damaged list must not keep the menu from opening.
        return []


def remember(request: Request, jobs: Jobs) -> None:
    def work(progress: object) -> None:
        first = request.paths[0].resolve()
        store([request, *(old for old in recent() if old.paths[0] != first)][:_MOST])

    if request.paths:
        jobs.start("recent", work, lambda _: None, paced=True)


def store(requests: list[Request]) -> None:
    entries = [asdict(request) for request in requests]
    store_setting("recent", json.dumps(entries, default=lambda path: str(path.resolve())))


def _request(entry: dict[str, Any]) -> Request:
    links, pages, keywords = (Path(entry[role]) if entry[role] else None for role in _ROLES)
    more = tuple(map(Path, entry["more_pages"]))
    return Request(links, pages, keywords, Choices(**entry["choices"]), more_pages=more)
