"""A last line that closes a list and is no part of it: `END`, `-1 -1` or `Total,12`."""

import re
from collections.abc import Container

from ..network import Network
from .cells import is_number, named, quoted
from .reading import Reading
from .table import content_lines

_END = r"(?i:end|eof)"
_TOTAL = re.compile(r"(?i)(total|sum)s?:?(?:[,;\t]{2}[\d.,]+|[,;\s]+(\d+)(?: links| edges)?[,;]*)")
_MOST_SEARCHED = 100_000


def drop_closing_line(file: Reading, pages: Container[str] = ()) -> None:
    """Take such a line off a short text, where the lines above show that it is not data."""
    content = file.content
    if content.is_folder or content.is_matlab or content.is_workbook or content.is_long:
        return
    above, _, last = content.text.rstrip("\n ").rpartition("\n")
    last = last.lstrip()
    if re.fullmatch(_END, last):
        # The first line may be a header. Among other words, `End` may be a page.
        word = "[A-Z]{3}" if last.isupper() else r"[^\W\d]{3}"
        lines = content_lines(above)
        closes = bool(lines) and not any(re.search(word, line) for _, line in lines[1:])
    elif total := _TOTAL.fullmatch(last):
        closes = not total[2] or len(content_lines(above)) - int(total[2][:18]) in (0, 1)
        closes &= not re.search(rf"(?i)\b{total[1]}\b", above)
    else:
        closes = re.fullmatch(r"-1([,;\s]+-1){0,2}", last) and not re.search(r"-\d", above)
    if closes and re.search(r"\S[ ,;\t>]+\S", above) and last not in pages:
        content.text = content.head = f"{above}\n"
        file.notes.append(f"The last line, {quoted(last)}, was skipped.")


def closing_doubt(web: Network) -> str | None:
    """A question where what may be such a line has become a link or a page."""
    ids = web.pages["id"]

    def uses(page: int) -> int:
        return int(((web.sources == page) | (web.targets == page)).sum())

    if len(web.sources) > 1:
        page = int(web.sources[-1])
        source, target = ids[page], ids[int(web.targets[-1])]
        is_total = named([source], "total") == 0 and is_number(target)
        if (is_total or source == target == "-1") and uses(page) == 1:
            link = quoted(f"{source} → {target}")
            return f"{link} was read as a link. If that row only closes the list, delete it."
    if web.size <= _MOST_SEARCHED:
        for page in ids.str.contains(f"^{_END}$").arg_true():
            if not uses(page):
                last = quoted(ids[page])
                return f"{last} was read as a page. If it only closes the list, delete it."
    return None
