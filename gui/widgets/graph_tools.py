"""The buttons that stand in a graph's top left corner."""

from PySide6.QtWidgets import QPushButton, QWidget

from ..canvas.view import GraphView
from .basics import STRETCH, button, column, row


def fit_button(graph: GraphView) -> QPushButton:
    return button("Fit", graph.fit, "Bring the whole web into view.")


def add_tools(graph: GraphView, *others: QWidget) -> None:
    """Lay Fit, and any other buttons, over the graph."""
    graph.setLayout(column(row(fit_button(graph), *others, STRETCH), STRETCH, margin=8))
