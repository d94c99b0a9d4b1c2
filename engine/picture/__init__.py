"""Pictures of a web: where its pages go, and what is drawn there."""

from .carry import carry_positions
from .layout import layout
from .svg import graph_svg
from .warming import warm_up

__all__ = ["carry_positions", "graph_svg", "layout", "warm_up"]
