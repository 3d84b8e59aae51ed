"""The keywords that say how to search."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ._arguments import flag, integer, real, word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._problem import Path
    from ._remote import Dispatcher


class SearchKeywords(TypedDict, total=False):
    """What :func:`make_settings` takes."""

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


class Settings(NamedTuple):
    """The checked keywords, as the native side reads them."""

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


def make_settings(
    *,
    effort: str | None = None,
    method: str = "auto",
    time_limit: float | None = None,
    target: float | None = None,
    vigilance: float | None = None,
    merge_order: str | None = None,
    cla_ec: bool = True,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Settings:
    """Checks the types of the keywords. The native side checks their values."""
    return Settings(
        word(effort, "effort"),
        word(method, "method") or "auto",
        real(time_limit, "time_limit"),
        real(target, "target"),
        real(vigilance, "vigilance"),
        word(merge_order, "merge_order"),
        flag(cla_ec, "cla_ec"),
        integer(seed, "seed"),
        None if threads is None else integer(threads, "threads", 1),
        flag(progress, "progress"),
    )
