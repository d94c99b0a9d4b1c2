"""Which format a file is in. Content decides; the suffix only settles what content leaves open."""

import re

from .arrows import has_arrows
from .cells import shape
from .header import names_links
from .keywords import COLON_LINE, has_colon_lines, split_lists
from .kinds import table_kind
from .printed import is_printout
from .reading import Reading
from .table import content_lines
lazy from ..learn.digits import is_digits

_BY_SUFFIX = {
    ".graphml": "graphml",
    ".gexf": "gexf",
    ".gml": "gml",
    ".dot": "dot",
    ".gv": "dot",
    ".json": "json",
    ".adjlist": "lists",
    ".sif": "lists",
    ".tgf": "combined",
    ".eml": "mbox",
}
_SIGNS = {
    "mtx": r"(?i)\s*%%MatrixMarket",
    "graphml": r"(?s)\s*<.{0,20000}?(?<=<)(\w+:)?graphml\b",
    "gexf": r"(?s)\s*<.{0,20000}?(?<=<)(\w+:)?gexf\b",
    "mbox": r"From \S+.*\n[\w-]+: ",
    "smart": r"\s*\.I +\d+\s*\n\.[A-Z]",
    "aminer": r"(?s)(?=.{0,20000}?\n#index)\s*(\d+\s*\n)?#(\*|index)",
}
# These are looked for past any comments.
_OPENINGS = {
    "pajek": r"(?i)\*(vertices|network)\b",
    "dot": r'(?is)(/\*.*?\*/\s*)?(strict\s+)?(di)?graph\s*("[^"]*"|\w+)?\s*\{',
    "gml": r"(?i)((creator|version)\s.*\s+){0,3}graph\s*\[",
    "combined": r"n\s+\d+(\s.*)?\n(n\s+\d+(\s.*)?\n){2}|(c\b.*\n)*p\s+\w+\s+\d+\s+\d+\n",
    "matrix": r"([^\n\[]*\n){0,3}(\w+\s*=[^\n\[]{0,40}|[\w.]+\()?\[[\s\[]*[-+.\d]",
    "json": r'(\w+\s*=\s*)?\{\s*(["\'}]|\w+ *:)|\[\s*[\[{]',
}
# Formats that are not read, and that would pass for a list of links or pages.
_FOREIGN = {
    r"(?i)<(!doctype html|html)": "this is one HTML page. Open the folder that holds the pages.",
    r"<\?xml": "this XML is neither GraphML nor GEXF.",
    r"(?i)nodedef>": "GDF is not read. In Gephi, export GEXF or a spreadsheet.",
    r'"?SUID\b(?!.*\bsource\b).*\binteraction\b': "this table of Cytoscape's has no source "
    "and target columns. Export the network as GraphML or SIF.",
    r"(?i)dl[\s,]+n\s*=": "UCINET's DL is not read. Export a Pajek file.",
    r"(\S+ \d+\n)+\S+ \{": "networkx's multiline lists are not read. Use write_edgelist.",
    r"(---\n)?(.+:\n)+- \w": "YAML is not read. Write each page as “A: B, C”.",
}
_PROGRAM = r"(?m)^(import \w+ as \w+$|\w+\.add_(weighted_)?edge\w*\(|\w+ <- [\w.]+\()"
_PAIRS = r"(\w+\s*=\s*)?\[(\s*\[\s*\d+\s*,\s*\d+\s*\]\s*,?){3}"


def detect(file: Reading) -> str:
    """A key of `FORMATS`."""
    content = file.content
    if content.is_folder:
        return "folder"
    if content.is_matlab:
        return "mat"
    if content.is_workbook:
        return table_kind(file)
    head = content.head
    if not head.strip():
        raise file.refusal("it is empty.")
    for name, sign in _SIGNS.items():
        if re.match(sign, head):
            return name
    if _is_digit_exercise(head):
        return "digits"
    lines = [line for _, line in content_lines(head, 200)]
    if not lines:
        raise file.refusal("it holds nothing but comments.")
    if re.fullmatch(r'[\w ",;\t]+', lines[0]) and names_links(re.split("[,;\t]", lines[0])):
        return table_kind(file)
    if is_printout(head):
        return "matrix"
    opening = "\n".join(line[:500] for line in lines) + "\n"
    for name, sign in _OPENINGS.items():
        if re.match(sign, opening):
            is_json = content.suffix == ".json" or re.match(_PAIRS, opening)
            return "json" if name == "matrix" and is_json else name
    if content.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[content.suffix]
    if re.search(_PROGRAM, opening):
        raise file.refusal("this is a program, and is not run. Give just its list of links.")
    if has_arrows(lines):
        return "lists"
    for sign, cause in _FOREIGN.items():
        if re.match(sign, opening):
            raise file.refusal(cause)
    if content.suffix == ".lgl":
        raise file.refusal("LGL is not read. In igraph, write NCOL or GraphML.")
    if has_colon_lines(head):
        return _colon_kind(file, lines)
    return table_kind(file)


def _colon_kind(file: Reading, lines: list[str]) -> str:
    """`A: B C` gives links where what follows the colons are pages too, else keywords."""
    if file.content.is_long:
        lines = [line for _, line in content_lines(file.content.head)]
    matches = [match for line in lines if (match := COLON_LINE.fullmatch(line))]
    heads = {(match[1] or match[3]).strip().strip('"') for match in matches}
    items = split_lists([match[2] or match[4] or "" for match in matches]).to_list()
    tails = {item for row in items for item in row}
    shapes = {shape(head) for head in heads}
    alike = "words" not in shapes and {shape(tail) for tail in tails} <= shapes
    return (
        "lists" if alike or len(heads & tails) > 0.2 * min(len(heads), len(tails)) else "keywords"
    )


def _is_digit_exercise(head: str) -> bool:
    if len(head) > 20_000 or sum(map(head.count, "01#*.xX█■·□")) < max(len(head) / 5, 30):
        return False
    return is_digits(head)
