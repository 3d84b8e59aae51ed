"""The keywords that say how to search."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ._arguments import flag, integer, known, real, word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._problem import Path
    from ._remote import Dispatcher


class SearchKeywords(TypedDict, total=False):
    """What every kind of search takes."""

    effort: str | None
    method: str
    time_limit: float | None
    target: float | None
    vigilance: float | None
    merge_order: str | None
    cla_ec: bool
    seed: int
    threads: int | None
    progress: bool


class Extras(NamedTuple):
    """What a single run takes, and a batch does not."""

    initial: list[NDArray[np.uint32]]
    callback: Callable[..., Any] | None
    checkpoint: Path | None
    checkpoint_interval: float | None
    dispatcher: Dispatcher | None
    lower_bound: bool
    spent: float


def make_settings(keywords: SearchKeywords, function: str) -> SearchKeywords:
    """Checks the types of the keywords, and fills in the rest. The native side checks values."""
    known(keywords, SearchKeywords, function)
    get, threads = keywords.get, keywords.get("threads")
    return {
        "effort": word(get("effort"), "effort"),
        "method": word(get("method"), "method") or "auto",
        "time_limit": real(get("time_limit"), "time_limit"),
        "target": real(get("target"), "target"),
        "vigilance": real(get("vigilance"), "vigilance"),
        "merge_order": word(get("merge_order"), "merge_order"),
        "cla_ec": flag(get("cla_ec", True), "cla_ec"),
        "seed": integer(get("seed", 0), "seed"),
        "threads": None if threads is None else integer(threads, "threads", 1),
        "progress": flag(get("progress", False), "progress"),
    }
