import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def save(content, name="web.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def links_of():
    """A web's links as sorted `A>B` or `A>B:2` texts."""

    def links(web):
        weights = (
            [""] * len(web.sources) if web.weights is None else [f":{w:g}" for w in web.weights]
        )
        ends = zip(web.sources, web.targets, weights, strict=True)
        return " ".join(sorted(f"{web.ids[i]}>{web.ids[j]}{weight}" for i, j, weight in ends))

    return links
