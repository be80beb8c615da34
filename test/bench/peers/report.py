"""Goes before each peer's script."""
import json
import os
import re
import sys
from time import perf_counter


def report(seconds, **facts):
    peak = None
    if os.path.exists("/proc/self/status"):
        peak = int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]) // 1024
    print(json.dumps({"computeMs": 1000 * seconds, "peakMb": peak, **facts}))


