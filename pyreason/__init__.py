"""A reasoner for deduction games whose rules are logic programs.

The names in `__all__` are the public interface. Everything in the submodules may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyreason.errors import LimitError, LogError

if TYPE_CHECKING:
    from pyreason.arena.base import Strategy
    from pyreason.position import Position, load, loads
    from pyreason.simulation import simulate

__version__ = "1.0.0"
__all__ = ["LimitError", "LogError", "Position", "Strategy", "load", "loads", "simulate"]

# Imported on first use, so that the command line pays only for what a command needs.
_HOMES = {
    "Position": "pyreason.position",
    "load": "pyreason.position",
    "loads": "pyreason.position",
    "simulate": "pyreason.simulation",
    "Strategy": "pyreason.arena.base",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyreason' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
