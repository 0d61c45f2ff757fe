"""Kill the daemon and the collector again and again during live writes, then count.

    python -m tests.soak.soak [--kills 200] [--calm-minutes 15]

Outside CI, on Linux. Everything is a real process in a temporary home. After the kills, the writes
go on undisturbed for a while, since only a process that lives can show a leak.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from kontext_agent.demo.sessions import ClaudeCodeSession, CodexSession
from tests.faults.rig import counts_in, session, truth
from tests.support.processes import Collector, Machine, eventually

WRITERS = 4
REQUESTS_PER_SECOND = 10  # for each writer
REQUESTS_PER_SESSION = 150
MAX_GROWTH_MB = 1


class Writer(threading.Thread):
    """One agent after another. It holds its file open, and tears nearly every line in two."""

    def __init__(self, number, machine, stopping):
        super().__init__()
        self.number, self.machine, self.stopping = number, machine, stopping
        self.written, self.chance = {}, random.Random(number)

    def run(self):
        kind = (ClaudeCodeSession, CodexSession)[self.number % 2]
        while not self.stopping.is_set():
            work = session(f"{self.number} {len(self.written)}", tools=0, kind=kind)
            path = work.write(self.machine.home)
            self.machine.hook(work.agent, path)
            with path.open("ab", buffering=0) as file:
                self.write(work, file)
            if kind is CodexSession:
                path.rename(self.machine.home / ".codex/archived_sessions" / path.name)

    def write(self, work, file):
        for _ in range(REQUESTS_PER_SESSION):
            work.lines.clear()
            work.use("Bash", self.chance.randint(1, 2_000), output=self.chance.randint(11, 5_000))
            data = work.data()
            for piece in (data[: (cut := self.chance.randrange(len(data)))], data[cut:]):
                file.write(piece)
                time.sleep(self.chance.random() / REQUESTS_PER_SECOND)
            self.written |= truth(work)
            if self.stopping.is_set():
                return


class Soak:
    def __init__(self, machine, collector):
        self.machine, self.collector, self.chance = machine, collector, random.Random(0)
        self.daemon, self.kills = self.start_daemon(), Counter()

    def start_daemon(self):
        return self.machine.spawn("run", "--service", stderr=subprocess.DEVNULL)

    def kill_each(self, times):
        while min(self.kills["daemon"], self.kills["collector"]) < times:
            time.sleep(self.chance.uniform(0, 2))
            if self.chance.random() < 0.5:
                assert self.daemon.poll() is None, "the daemon died by itself"
                self.daemon.kill()
                self.daemon.wait()
                self.daemon = self.start_daemon()
                self.kills["daemon"] += 1
            else:
                self.collector.kill()
                self.collector.start()
                self.kills["collector"] += 1

    def watch_memory(self, minutes):
        """Each process's median in each fifth of the time. Its caches fill in the first ones."""
        samples = {"daemon": [], "collector": []}
        for _ in range(round(minutes * 60)):
            time.sleep(1)
            samples["daemon"].append(resident_mb(self.daemon.pid))
            samples["collector"].append(resident_mb(self.collector.process.pid))
        fifth = len(samples["daemon"]) // 5
        return {
            name: [median(sizes[n * fifth : (n + 1) * fifth]) for n in range(5)]
            for name, sizes in samples.items()
        }


def resident_mb(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 10**6


def compare(name, ledger, written):
    try:
        eventually(lambda: counts_in(ledger) == written)
    finally:
        found = counts_in(ledger)
        lost, doubled = written.keys() - found.keys(), found.keys() - written.keys()
        wrong = sum(found[key] != written[key] for key in found.keys() & written.keys())
        print(f"{name}: {len(lost)} lost, {len(doubled)} doubled, {wrong} with a wrong count")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200, help="of each process, at least")
    parser.add_argument("--calm-minutes", type=float, default=15)
    options, stopping = parser.parse_args(), threading.Event()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="soak-")))
        (folder / "laptop/.codex/archived_sessions").mkdir(parents=True)
        collector = stack.enter_context(Collector(folder / "collector"))
        collector.enrol(machine := stack.enter_context(Machine(folder / "laptop")))
        soak, writers = (
            Soak(machine, collector),
            [Writer(n, machine, stopping) for n in range(WRITERS)],
        )
        stack.callback(stopping.set)
        for writer in writers:
            writer.start()
        soak.kill_each(options.kills)
        during_kills = len(counts_in(collector.folders.collector_ledger))
        memory = soak.watch_memory(options.calm_minutes)
        stopping.set()
        written = {}
        for writer in writers:
            writer.join()
            written |= writer.written
        print("kill -9:", ", ".join(f"{n} of the {name}" for name, n in soak.kills.items()))
        print(f"requests: {len(written):,} written, {during_kills:,} delivered amid the kills")
        compare("laptop", machine.folders.ledger, written)
        compare("collector", collector.folders.collector_ledger, written)
        assert machine.total() == collector.total(), "the two reports differ"
    for name, fifths in memory.items():
        print(f"{name}'s MB in each fifth of the calm:", *(f"{size:.1f}" for size in fifths))
    return any(fifths[-1] - fifths[2] > MAX_GROWTH_MB for fifths in memory.values())


if __name__ == "__main__":
    sys.exit(main())
