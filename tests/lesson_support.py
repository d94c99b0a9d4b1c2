"""The published answers of the course web, and a worked solution as plain text."""

from eigensurf.engine.lesson.blocks import Eigenvalues, Matrix, Paragraph, Table
from eigensurf.engine.lesson.notation import plain

COURSE_QUERIES = ("Cherry", "Hickory AND Oak", "Pine OR Willow", "Redwood BUT NOT Eucalyptus")
PUBLISHED = (
    "The largest is 0.9601",
    "1 D 0.1195 0.3929 0.1199",
    "1 19 D J H F B A I G L K E C",
    "0.9 15 ",
    "0.85 14 D J H F A B I G L K E C",
    "0.5 8 D H J A F I B L G K E C",
    "and D H A K E at",
    "and E C at",
    "and J H B I L E at",
    "and F B G K at",
)


def text_of(blocks):
    lines = []
    for block in blocks:
        block = block.table if isinstance(block, Eigenvalues) else block
        if isinstance(block, Paragraph):
            lines.append(plain(block.text))
        elif isinstance(block, Table | Matrix):
            lines += [plain(block.caption), *map(" ".join, block.cells)]
    return "\n".join(lines)
