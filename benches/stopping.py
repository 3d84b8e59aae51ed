"""How late each kind of problem stops: python benches/stopping.py 1e6

These are the Python calls of width.py. Each figure is the seconds from a time limit, or from
Ctrl-C, until the call has ended.
"""

import argparse
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from common import count, show, timed
from width import kinds, sources


def after_interrupt(call: Callable[[], Any], seconds: float) -> float | None:
    """Nothing, if the call ends before the signal."""
    timer = threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT))
    due = time.perf_counter() + seconds
    timer.start()
    try:
        call()
        timer.cancel()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=count)
    parser.add_argument("--seconds", nargs="+", type=float, default=[0.3, 2])
    args, rows = parser.parse_args(), []
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        for cases in (kinds, sources):
            for name, _, call in cases(args.cities, Path(folder)):
                is_search, row = "effort" in call.keywords, {"case": name}
                limited = partial(call, effort=None) if is_search else call
                endless = partial(call, effort="max") if is_search else call
                for seconds in args.seconds:
                    used = timed(partial(limited, time_limit=seconds))[1]
                    row[f"limit of {seconds:g} s"] = used - seconds
                    row[f"Ctrl-C after {seconds:g} s"] = after_interrupt(endless, seconds)
                rows.append(row)
    show(rows, 2)


if __name__ == "__main__":
    main()
