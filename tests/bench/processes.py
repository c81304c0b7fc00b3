#!/usr/bin/env python3
"""Whole-process time and peak memory, as ratios from one run. Unix only.

usage: processes.py TOOLS_FOLDER [--wf 'COMMAND'] [--server 'COMMAND' --rival 'COMMAND'...]

TOOLS_FOLDER holds tools/list results. Run `cargo build --release` first.
--wf is a `wf cap inspect` line. --server starts a stdio MCP server, and each --rival lists its tools.
"""

import argparse
import fcntl
import itertools
import json
import os
import pty
import shlex
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

RELEASE = Path(__file__).resolve().parents[2] / "target" / "release"
PROGRAM = RELEASE / "wrapwright"
RUNS = 7


def run(command):
    """Seconds and peak KiB. GNU time reports the memory, because a child of this process would count ours."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stderr.splitlines()[-1])


def medians(*commands):
    """Takes turns, so that a busy moment costs all alike."""
    rounds = [[run(command) for command in commands] for _ in range(RUNS)]
    return [[statistics.median(part) for part in zip(*runs)] for runs in zip(*rounds)]


def compare(label, ours, theirs):
    (seconds, memory), (base_seconds, base_memory) = medians(ours, theirs)
    print(f"{label}: time {seconds / base_seconds:.2f}x ({seconds:.3f} s / {base_seconds:.3f} s), "
          f"memory {memory / base_memory:.2f}x ({memory // 1024} MiB / {base_memory // 1024} MiB)")


def on_screen(source, idle_seconds=0):
    """Seconds to the first whole frame; then the bytes drawn and the CPU ticks used while idle."""
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    start = time.perf_counter()
    child = subprocess.Popen([PROGRAM, source], stdin=slave, stdout=slave, stderr=slave)
    drawn = b""
    while b"actions" not in drawn:
        drawn += os.read(master, 65536)
    seconds, idle = time.perf_counter() - start, None
    if idle_seconds:
        os.set_blocking(master, False)
        with open(master, "rb", closefd=False) as screen:
            ticks = lambda: sum(map(int, Path(f"/proc/{child.pid}/stat").read_text().split()[13:15]))
            time.sleep(0.2)
            screen.read()
            before = ticks()
            time.sleep(idle_seconds)
            idle = len(screen.read() or b""), ticks() - before
    child.terminate()
    child.wait()
    os.close(master), os.close(slave)
    return seconds, idle


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--wf", type=shlex.split)
    parser.add_argument("--server", type=shlex.split)
    parser.add_argument("--rival", type=shlex.split, action="append", default=[])
    args = parser.parse_args()
    files = sorted(args.folder.glob("*.json"))
    tools = [tool for file in files for tool in json.loads(file.read_text())["tools"]]

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch

        def source(name, listed):
            path = Path(scratch, name)
            path.write_text(json.dumps({"tools": listed}))
            return path

        # The stride spreads any count evenly over the folder's servers.
        pick = lambda count: [{**tools[n * 7919 % len(tools)], "name": f"tool_{n}"} for n in range(count)]
        kinds = itertools.cycle([{"type": "string"}, {"type": "boolean"}, {"type": "array"}])
        wide = lambda count: [{"name": "wide", "inputSchema": {}, "outputSchema": {"properties": {f"f{n}": next(kinds) for n in range(count)}}}]
        many, fewer = source("many", pick(10_000)), source("fewer", pick(1_000))
        compare("list on 10,000 tools / 1,000", [PROGRAM, "list", many], [PROGRAM, "list", fewer])
        widest, narrower = source("widest", wide(100_000)), source("narrower", wide(10_000))
        for command in (["list"], ["hints", "--json"]):
            compare(f"{command[0]} on 100,000 fields / 10,000", [PROGRAM, *command, widest], [PROGRAM, *command, narrower])

        largest = max(files, key=lambda file: file.stat().st_size)
        first_frame = statistics.median(on_screen(largest)[0] for _ in range(RUNS))
        print(f"first frame on {largest.name}: {first_frame * 1000:.1f} ms")
        print("idle for 5 s: %d bytes drawn, %d CPU ticks" % on_screen(largest, 5)[1])
        if args.wf:
            ((seconds, _),) = medians(args.wf)
            print(f"wf cap inspect: {seconds:.2f} s, so the first frame is {seconds / first_frame:.0f}x sooner")
        if args.server:
            ours, *rivals = medians([PROGRAM, "list", "--", *args.server], *args.rival)
            for command, (seconds, _) in zip(args.rival, rivals):
                print(f"list over stdio: {ours[0]:.3f} s, {seconds / ours[0]:.1f}x faster than {Path(command[0]).name} ({seconds:.2f} s)")


if __name__ == "__main__":
    main()
