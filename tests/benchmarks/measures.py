"""Time, CPU and memory of processes, on Linux."""

import os
import subprocess
import time
from pathlib import Path
from statistics import median


def wall_and_cpu(command, env, stdin=b""):
    """Seconds for one whole run, its children included."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as run:
        run.stdin.write(stdin)
        run.stdin.close()
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def alternating(runs, **contenders):
    """Each contender's median, after one round that only warms the caches."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(runs + 1)]
    return {name: median(results[name] for results in rounds[1:]) for name in contenders}


def cpu_so_far(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 10**9


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def seconds_until(condition, since, pause):
    while not condition():
        assert time.perf_counter() - since < 60, "it never arrived"
        time.sleep(pause)
    return time.perf_counter() - since
