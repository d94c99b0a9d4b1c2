"""The files opened last, with the way they were read."""

import json
from dataclasses import asdict
from pathlib import Path

from ...engine.files import Choices
from ..settings import settings
from .request import Request

_MOST = 10
_ROLES = ("links", "pages", "keywords")


def recent() -> list[Request]:
    """Newest first."""
    try:
        return [
            Request(
                **{role: Path(entry[role]) for role in _ROLES if role in entry},  # pyright: ignore[reportArgumentType]
                choices=Choices(**entry["choices"]),
            )
            for entry in json.loads(str(settings().value("recent", "[]")))
        ]
    except (ValueError, TypeError, KeyError):  # A damaged list must not keep the menu from opening.
        return []


def remember(request: Request) -> None:
    if request.paths:
        first = request.paths[0].resolve()
        store([request, *(old for old in recent() if old.paths[0] != first)][:_MOST])


def store(requests: list[Request]) -> None:
    entries = [
        {role: str(path.resolve()) for role in _ROLES if (path := getattr(request, role))}
        | {
            "choices": {
                key: value for key, value in asdict(request.choices).items() if value is not None
            }
        }
        for request in requests
    ]
    settings().setValue("recent", json.dumps(entries))
