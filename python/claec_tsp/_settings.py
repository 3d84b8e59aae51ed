"""The keywords that say how to search."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ._arguments import flag, integer, real, says_stop, word
from ._result import Progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._problem import Path
    from ._remote import Dispatcher


class SearchKeywords(TypedDict, total=False):
    """What every kind of search takes. But for ``progress``, these are the core's options."""

    effort: str | None
    method: str
    time_limit: float | None
    target: float | None
    exact: bool
    vigilance: float | None
    merge_order: str | None
    cla_ec: bool
    seed: int
    threads: int | None
    region_size: int | None
    progress: bool


class Extras(NamedTuple):
    """What a single run takes, and a batch does not."""

    initial: list[NDArray[np.uint32]]
    progress: bool
    callback: Callable[..., Any] | None
    checkpoint: Path | None
    checkpoint_interval: float | None
    dispatcher: Dispatcher | None
    spent: float


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "effort": word,
    "method": word,
    "time_limit": real,
    "target": real,
    "exact": flag,
    "vigilance": real,
    "merge_order": word,
    "cla_ec": flag,
    "seed": integer,
    "threads": lambda value, name: integer(value, name, 1),
    "region_size": integer,
    "lower_bound": flag,
}


def make_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The core's options among some keywords, with their types checked. The core checks values."""
    return {
        name: check(value, name)
        for name, check in _CHECKS.items()
        if (value := keywords.get(name)) is not None
    }


def make_extras(began: float, progress: bool, callback: Callable[[Progress], Any] | None) -> Extras:
    """The extras of a call that began at this ``time.perf_counter()``."""
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be callable, not {callback!r}")
    observer = None if callback is None else lambda *row: says_stop(callback(Progress(*row)))
    spent = time.perf_counter() - began
    return Extras([], flag(progress, "progress"), observer, None, None, None, spent)


def raise_with(raised: BaseException | None, result: Any) -> None:
    """Raises what a signal handler or a callback raised, with the best result so far attached."""
    if raised is not None:
        vars(raised)["result"] = result
        raise raised


def require_partner(keywords: Mapping[str, Any], name: str, partner: str) -> None:
    """Refuses a keyword that would have no effect without another."""
    if keywords[name] is not None and keywords[partner] is None:
        raise ValueError(f"{name} has no effect without {partner}")
