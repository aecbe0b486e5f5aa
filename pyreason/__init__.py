"""A reasoner for deduction games whose rules are logic programs.

The names in `__all__` are the public interface. Everything in the submodules may change between releases.
"""

from typing import TYPE_CHECKING, Any

from pyreason.errors import LimitError, LogError

if TYPE_CHECKING:
    from pyreason.api import Position, load, loads, simulate
    from pyreason.play.host import Strategy

__version__ = "2.0.0"
__all__ = ["LimitError", "LogError", "Position", "Strategy", "load", "loads", "simulate"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command line pays only for what a command needs."""
    if name in ("Position", "load", "loads", "simulate"):
        from pyreason import api

        return getattr(api, name)
    if name == "Strategy":
        from pyreason.play.host import Strategy

        return Strategy
    raise AttributeError(f"module 'pyreason' has no attribute {name!r}")


def load_ipython_extension(shell: Any) -> None:
    """For `%load_ext pyreason`."""
    from pyreason.reports.magics import Cells

    shell.register_magics(Cells)


def __dir__() -> list[str]:
    return __all__
