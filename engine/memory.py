"""Refusing work that will not fit in memory before it is tried."""

lazy import psutil

from .errors import EigensurfError

_ALWAYS_FITS = 256 * 2**20


def require_memory(size: float, what: str) -> None:
    """Refuse `what` ("This web", say) unless `size` bytes are free."""
    if size <= _ALWAYS_FITS:
        return
    free = psutil.virtual_memory().available
    if size > free:
        raise EigensurfError(
            f"{what} needs about {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."
        )
