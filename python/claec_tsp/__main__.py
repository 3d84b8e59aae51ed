"""The ``claec-tsp`` command: the native one, plus a way to reach a Dask scheduler."""

import signal
import sys

from . import _core, _remote


def main() -> int:
    """Runs the command on ``sys.argv`` and returns its exit status."""
    # The command handles Ctrl-C itself; Python would raise after the tour was written.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return _core.command(sys.argv, _remote.connect)


if __name__ == "__main__":
    sys.exit(main())
