"""Page files, keyword files, folders and mail."""

import polars as pl
import pytest

from eigensurf.engine import EigensurfError, load
from eigensurf.engine.files import guess_roles, open_web, parse_keywords, preview
from eigensurf.engine.files.project import Project, write_project

LINKS = "from,to\nA,B\nB,C\nC,A"
KEYWORDS = {"A": ["ash", "red oak"], "B": ["ash"], "C": ["elm"]}


@pytest.mark.parametrize(
    "text",
    [
        "A: ash, red oak\nB: ash\nC: elm",
        "Our keywords\nA : ash; red oak\nB:ash\nC: elm",
        "A,ash,red oak\nB,ash,\nC,elm,",
        'page,keywords\nA,"ash, red oak"\nB,ash\nC,elm',
        "page\tterm\nA\tash\nB\tash\nA\tred oak\nC\telm",
        "ash,A\nred oak,A\nash,B\nelm,C",
        ",A,B,C\nash,1,1,0\nred oak,1,0,0\nelm,0,0,1",
        "page,ash,red oak,elm\nA,1,2,0\nB,1,0,0\nC,0,0,1",
        '{"A": ["ash", "red oak"], "B": ["ash"], "C": "elm"}',
        "id,title,keywords\nA,One,ash; red oak\nB,Two,ash\nC,Three,elm",
    ],
)
def test_keyword_forms(text, saved):
    web = load(saved(LINKS), keywords=saved(text, "k.txt"))
    assert dict(web.pages.select("id", "keywords").iter_rows()) == KEYWORDS


def test_typed_keywords():
    assert parse_keywords("A: ash oak\nB:") == {"A": ["ash", "oak"], "B": []}
    assert parse_keywords("") == {}


@pytest.mark.parametrize(
    "text",
    [
        'A, "Ash, tall"\nB, "Box"\nC, "Cork"\nD, "Date"',
        "A,Ash, tall\nB,Box\nC,Cork\nD,Date",
        "Trees\n\nTitle;ID\nAsh, tall;A\nBox;B\nCork;C\nDate;D",
        "A Ash, tall\nB Box\nC Cork\nD Date",
        "A: Ash, tall\nB: Box\nC: Cork\nD: Date",
        '{"A": "Ash, tall", "B": "Box", "C": "Cork", "D": "Date"}',
    ],
)
def test_page_forms(text, saved):
    web = load(saved(LINKS), saved(text, "p.txt"))
    assert web.ids == tuple("ABCD")
    assert web.labels.to_list() == ["Ash, tall", "Box", "Cork", "Date"]


@pytest.mark.parametrize(
    ("links", "pages", "message"),
    [
        (LINKS, "X,One\nY,Two", "shares no ids"),
        (LINKS, "A,One\nb,Two\nC,Three", "letter case"),
        ("0 1\n1 2", "1,One\n2,Two\n3,Three", "off by one"),
        ("1 2\n2 3", "0,One\n1,Two\n2,Three", "off by one"),
        (LINKS, "A,One\nA,Two", "line 2: the id “A” was given on line 1"),
    ],
)
def test_files_that_do_not_belong(links, pages, message, saved):
    with pytest.raises(EigensurfError, match=f"^p.csv.*{message}"):
        load(saved(links), saved(pages, "p.csv"))


def test_columns_get_types_and_tables_open_alone(saved):
    pages = load(saved("id;title;year;mass;code\n7;A;1999;1,5;007\n8;B;NA;2;010")).pages
    assert pages.dtypes == [pl.String, pl.String, pl.Int64, pl.Float64, pl.String]
    points = load(saved("x,y,label\n0.5,1.5,1\n-2,0.25,-1\n1,3.5,1\n2.5,1,-1")).pages
    assert points.row(1) == ("2", -2, 0.25, -1)
    assert load(saved("A: ash, oak\nB: elm")).pages["keywords"].to_list() == [
        ["ash", "oak"],
        ["elm"],
    ]


def test_commas_in_running_text_part_nothing(saved):
    pages = load(saved("1 A study of oaks, part one\n2 A study of elms, part two")).pages
    assert pages.row(1) == ("2", "A study of elms, part two")


def test_roles(saved):
    links, titles = saved(LINKS, "1.csv"), saved("id,title\nA,Ash\nB,Box", "2.csv")
    terms = saved("A: ash, oak\nB: elm", "3.txt")
    roles = guess_roles([terms, titles, links])
    assert (roles.links, roles.pages, roles.keywords, roles.sure) == (links, titles, terms, True)
    assert guess_roles([terms]).links == terms
    assert guess_roles([terms], load(links)).links is None
    assert guess_roles([links], load(links)).links == links
    assert not guess_roles([links, saved(LINKS, "4.csv")]).sure
    assert preview(links, 2) == "from,to\nA,B"


def test_a_site(saved, tmp_path, links_of):
    hrefs = ["a%20b.html#x", "sub/", "#top", "https://example.org/", "../secret.html", "mailto:x"]
    anchors = "".join(f'<a href="{href}"></a>' for href in hrefs)
    saved(
        f"<title>Home &amp; away</title><p>One<p>t<b>wo</b><script>x</script>{anchors}",
        "site/index.html",
    )
    saved('<a href="/">home</a>', "site/a b.html")
    saved('<a href="../a b.html?q=1"></a>', "site/sub/index.html")
    saved("<title>Secret</title>", "secret.html")
    opened = open_web(tmp_path / "site")
    assert links_of(opened.web) == (
        "a b.html>index.html index.html>a b.html index.html>sub/index.html sub/index.html>a b.html"
    )
    assert opened.web.pages.select("title", "text").row(1) == ("Home & away", "One two")
    assert "3 links leading outside" in opened.summary


def test_mail(saved, tmp_path):
    mail = "From: Library desk <desk@example.org>\nSubject: =?utf-8?q?Caf=C3=A9?=\n\nOpen.\n"
    saved(mail, "box/in/1.eml")
    saved("Plain words", "box/note.txt")
    pages = load(tmp_path / "box").pages.select("id", "title", "text", "folder")
    assert pages.rows() == [
        ("in/1.eml", "Café", "Open.", "in"),
        ("note.txt", None, "Plain words", None),
    ]
    box = load(saved(f"From desk Mon\n{mail}>From here.\n\n" * 2)).pages
    assert box["text"].to_list() == ["Open.\nFrom here."] * 2


def test_the_digit_exercise(saved):
    bitmaps = "".join(f"{digit}\n" + "1 0 0 1\n" * 5 for digit in range(3))
    assert load(saved(f"LED digits\n3\n{bitmaps}")).pages["digit"].len() == 3


@pytest.mark.parametrize(
    "text",
    [
        "page,keywords\n(id),(text)\nA,ash\nB,oak",
        "A - ash\nB - oak",
        "A -> ash\nB -> oak",
        "term,A,B,Total\nash,1,0,1\noak,0,1,1",
    ],
)
def test_trimmings_of_a_keyword_file_add_no_page_or_term(saved, text):
    web = load(saved("A,B"), keywords=saved(text, "keywords.txt"))
    assert web.pages.rows() == [("A", ["ash"]), ("B", ["oak"])]


@pytest.mark.parametrize(
    "text",
    [
        "id,title,visits\n,,-\nA,Ash,1\nB,Box,2\nTotal,,3",
        "Details,,Values\nid,title,visits\nA,Ash,1\nB,Box,2",
    ],
)
def test_trimmings_of_a_page_file_add_no_page(saved, text):
    web = load(saved("A,B"), pages=saved(text, "pages.csv"))
    assert web.pages.rows() == [("A", "Ash", 1), ("B", "Box", 2)]


def test_a_folder_opens_as_the_web_that_it_holds(saved, links_of):
    folder = saved("from,to\nA,B", "task/links.csv").parent
    saved("A: ash", "task/keywords.txt")
    saved("ash AND oak", "task/queries.txt")
    web = load(folder)
    assert (links_of(web), web.pages.rows()) == ("A>B", [("A", ["ash"]), ("B", [])])
    assert load(folder, format="folder").ids == ("keywords.txt", "queries.txt")
    write_project(Project(load(saved("C,D"))), folder / "web.eigensurf")
    assert links_of(load(folder)) == "C>D"


def test_percent_encoded_ids_get_titles(saved):
    web = load(saved("C%2B%2B,Red_oak\nRed_oak,50%fat"))
    titles = {"C%2B%2B": "C++", "Red_oak": "Red_oak", "50%fat": "50%fat"}
    assert dict(zip(web.ids, web.labels, strict=True)) == titles
