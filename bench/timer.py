"""timer.py DESCRIPTOR COMMAND...: runs the command, and writes its CPU and wall seconds and its peak of memory.

A child starts with its parent's peak, so that parent must be small.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
figures = f"{usage.ru_utime + usage.ru_stime} {time.perf_counter() - start} {usage.ru_maxrss / 1024}"
os.write(int(sys.argv[1]), figures.encode())
sys.exit(status != 0)
