#!/usr/bin/env python3
"""What ten times the reviews, the recorded calls, or the values of an enum costs. Linux only. Run `cargo build --release` first."""

import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "target" / "release" / "wrapwright"
RUNS = 3
PATIENCE_SECONDS = 30


def write_tools(folder: Path, count: int, fields: dict) -> None:
    output = {"type": "object", "properties": fields, "required": list(fields)}
    tools = [{"name": f"t{n}", "inputSchema": {"type": "object"}, "outputSchema": output} for n in range(count)]
    (folder / "tools.json").write_text(json.dumps({"tools": tools}))


def on_screen(folder: Path, keys_before: bytes, ready: bytes, key: bytes, done: bytes) -> float:
    """Seconds from `key` until `done` is drawn."""
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    variables = os.environ | {"XDG_DATA_HOME": str(folder)}
    screen = subprocess.Popen([PROGRAM, "tools.json"], cwd=folder, env=variables, stdin=slave, stdout=slave, stderr=slave)

    def press_and_see(keys: bytes, word: bytes) -> None:
        os.write(master, keys)
        drawn = b""
        while word not in drawn:
            if not select.select([master], [], [], PATIENCE_SECONDS)[0]:
                screen.kill()
                raise TimeoutError(f"{word!r} was not drawn after {keys!r}, only {drawn[-500:]!r}")
            drawn += os.read(master, 65536)

    press_and_see(b"", b"actions")
    press_and_see(keys_before, ready)
    start = time.perf_counter()
    press_and_see(key, done)
    seconds = time.perf_counter() - start
    # A gentler signal would have it print what it saved, which nobody reads here.
    screen.kill()
    screen.wait()
    os.close(master)
    os.close(slave)
    return seconds


def save_all(folder: Path, count: int) -> float:
    write_tools(folder, count, {"total": {"type": "integer"}})
    return on_screen(folder, b"S", b"Ready:", b"y", b"quits")


def confirm_an_enum(folder: Path, count: int) -> float:
    write_tools(folder, 1, {"status": {"enum": ["ok", "failed", *(f"state_{n}" for n in range(count))]}})
    return on_screen(folder, b"", b"", b"y", "✓".encode())


def command_on_saved(*words: str) -> Callable[[Path, int], float]:
    def run(folder: Path, count: int) -> float:
        save_all(folder, count)
        start = time.perf_counter()
        subprocess.run([PROGRAM, *words], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start

    return run


def command_on_recording(*words: str) -> Callable[[Path, int], float]:
    """A full recording has 100 calls of each tool."""

    def run(folder: Path, calls: int) -> float:
        tools = [{"name": f"t{n}", "inputSchema": {"type": "object"}} for n in range(calls // 100)]
        (folder / "tools.json").write_text(json.dumps({"tools": tools}))
        review = {"version": 4, "runs_on": "serve", "parse": {"source": "text", "as": "json"}, "outputs": [{"source": "parsed"}]}
        with (folder / "calls.jsonl").open("w") as recording:
            for tool in tools:
                (folder / f"{tool['name']}.review.json").write_text(json.dumps(review | {"capability": tool["name"]}))
                for page in range(100):
                    rows = json.dumps([{"id": page * 100 + n, "title": "x" * 70} for n in range(100)])
                    result = {"content": [{"type": "text", "text": rows}]}
                    print(json.dumps({"tool": tool["name"], "arguments": {"page": page}, "result": result}), file=recording)
        start = time.perf_counter()
        subprocess.run([PROGRAM, *words, "--result", "calls.jsonl"], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start

    return run


def median_of(task: Callable[[Path, int], float], count: int) -> float:
    def once() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return task(Path(folder), count)

    return statistics.median(once() for _ in range(RUNS))


def compare(label: str, task: Callable[[Path, int], float], count: int) -> None:
    more, less = median_of(task, count), median_of(task, count // 10)
    print(f"{label}, {count:,} / {count // 10:,}: {more / less:.1f}x ({more:.3f} s / {less:.3f} s)", flush=True)


if __name__ == "__main__":
    compare("confirming an enum", confirm_an_enum, 10_000)
    compare("saving all", save_all, 3_000)
    compare("check", command_on_saved("check", "tools.json", "."), 3_000)
    compare("export", command_on_saved("export", "tools.json", "--review", ".", "-o", "out"), 3_000)
    compare("ranking a recording of 40 MB", command_on_recording("list", "tools.json"), 4_000)
    compare("replaying it", command_on_recording("check", "tools.json", "."), 4_000)
