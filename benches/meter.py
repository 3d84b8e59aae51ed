"""Runs a program on Unix, then prints a NUL, its wall seconds, CPU seconds and peak bytes.

A child's peak starts from its parent's size, so this parent imports next to nothing: about 8 MB.
"""

import os
import sys
import time

began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print("\0", time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)
sys.exit(status != 0)
