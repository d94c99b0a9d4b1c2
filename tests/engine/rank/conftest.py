import pytest

from eigensurf.engine import adjacency
from eigensurf.engine.rank import auto, direct, eigen, links
from eigensurf.engine.rank.compiled import plan, solve


@pytest.fixture
def route(request, monkeypatch):
    """Sends small webs, which a dense oracle can check, down the paths of larger ones."""
    if request.param != "dense":
        monkeypatch.setattr(auto, "SMALL", 0)
        monkeypatch.setattr(eigen, "DENSE", 0)
        monkeypatch.setattr(links, "_WORTH_SCIPY", 0)
        monkeypatch.setattr(links, "_LONG_ROW", 2)
        for name, value in (("_ALL_AT_ONCE", 0), ("_FILLS_IN", 2), ("_PANEL", 2), ("_RUN", 3)):
            monkeypatch.setattr(direct, name, value)
    if request.param in ("compiled", "lanes"):
        for module in (adjacency, links):
            monkeypatch.setattr(module, "worth_compiling", lambda pages, links: True)
    if request.param == "lanes":
        monkeypatch.setattr(plan, "PLAIN", 1)
        monkeypatch.setattr(solve, "PLAIN", 1)
        monkeypatch.setattr(plan, "_LANE", 4)
    return request.param
