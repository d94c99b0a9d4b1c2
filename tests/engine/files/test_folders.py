"""Sites as wget saves them, e-mails as mail programs save them, and collections of papers."""

import pytest

from eigensurf.engine import load
from eigensurf.engine.errors import FileError


def html(*hrefs, head=""):
    anchors = "".join(f'<A HREF="{href}">link</A>' for href in hrefs)
    return f"<!DOCTYPE html>\n<html><head>{head}</head><body>{anchors}</body></html>"


@pytest.mark.parametrize("opened", ["", "example.org"])
def test_a_mirror(opened, saved, tmp_path, links_of):
    site = {
        "index.html": html("/docs/", "ABOUT.HTM", "item.php?id=1&amp;x=2", "/team", "//other.org/"),
        "ABOUT.HTM": html("http://example.org/", "index.html?utm=1", "item.php@id=2.html"),
        "team": html("a.html", head='<base href="https://example.org/docs/">'),
        "item.php@id=1&x=2": html("/item.php?id=2"),
        "item.php@id=2.html": html("mailto:desk@example.org", "#top"),
        "docs/index.html": html("/ABOUT.HTM", "?page=2"),
        "docs/index.html@page=2": html("../team"),
        "docs/a.html": html("team", head='<base href="/">'),
    }
    for name, text in site.items():
        saved(text, f"mirror/example.org/{name}")
    found = links_of(load(tmp_path / "mirror" / opened)).replace("example.org/", "")
    assert set(found.split()) == {
        *("index.html>docs/index.html", "index.html>ABOUT.HTM", "index.html>item.php@id=1&x=2"),
        *("index.html>team", "ABOUT.HTM>index.html", "ABOUT.HTM>item.php@id=2.html"),
        *("team>docs/a.html", "item.php@id=1&x=2>item.php@id=2.html", "docs/a.html>team"),
        *("docs/index.html>ABOUT.HTM", "docs/index.html>docs/index.html@page=2"),
        "docs/index.html@page=2>team",
    }


def test_a_part_of_a_site(saved, links_of):
    saved(html("/course/notes/b.html", "/b.pdf"), "notes/a.html")
    assert links_of(load(saved(html(), "notes/b.html").parent)) == "a.html>b.html"


@pytest.mark.parametrize(
    ("charset", "title"),
    [("windows-1252", "Café"), ("iso-8859-2", "Łódź"), ("koi8-r", "Мир"), ("shift_jis", "日本")],
)
def test_declared_charsets(charset, title, saved):
    page = html(head=f'<meta charset="{charset}"><title>{title}</title>').encode(charset)
    assert load(saved(page, "site/a.html").parent).label(0) == title


MAILS = [
    b"DKIM-Signature: v=1;\r\n a=rsa\r\nSubject: =?utf-8?q?Caf=C3=A9?= hours\r\n\r\nOpen late\r\n",
    "\ufeffSubject: Café hours\n\nOpen late".encode(),
    b"Subject: Caf\xe9 hours\nContent-Transfer-Encoding: base64\n\nT3BlbiBsYXRl",
    "Subject: Café hours\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\n\n--b\n"
    "Content-Type: text/html\n\n<p>Open</p>late\n--b--\n".encode(),
]


@pytest.mark.parametrize("mail", MAILS)
def test_saved_mail(mail, saved):
    path = saved(mail, "inbox/a.EML")
    for source in (path, path.parent):
        assert load(source).pages.select("title", "text").rows() == [("Café hours", "Open late")]


def test_one_message_is_not_split(saved):
    body = "Hello\nFrom the library desk\nNote: closed"
    assert load(saved(f"Subject: Hours\n\n{body}", "a.eml")).pages["text"].to_list() == [body]


def test_aminer_fields_stay_apart(saved):
    first = "#*Trees\n#@ Library desk\n#o A college\n#index1\n\n"
    assert load(saved(first)).pages["authors"].to_list() == ["Library desk"]
    with pytest.raises(FileError, match=r"line 7: this record has no line #\*"):
        load(saved(f"{first}#@ Help desk\n#index2\n"))


@pytest.mark.parametrize("form", ["{} — Woods 3.1 guide", "Woods | {}", "{}¶"])
def test_the_sites_name_leaves_the_titles(form, saved, tmp_path):
    titles = ["Ash — a tree", "Elm", "Oak"]
    for k, title in enumerate(titles):
        saved(html(head=f"<title>{form.format(title)}</title>"), f"{k}.html")
    assert load(tmp_path).labels.to_list() == titles
