#!/usr/bin/env python3
"""How `serve` scales, as ratios from one run. Linux only. Run `cargo build --release` first."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "target" / "release" / "wrapwright"
GREETING = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
ABOUT = {"name": "bench", "version": "1"}
INPUT = {"type": "object", "properties": {"page": {"type": "integer"}}}
ITEM = {"type": "object", "properties": {"id": {"type": "integer"}, "note": {"type": "string"}}}
OUTPUT = {"type": "object", "properties": {"ok": {"type": "boolean"}, "rows": {"type": "array", "items": ITEM}}}
REVIEW = {
    "version": 2,
    "runs_on": "serve",
    "rules": [{"source": "output.ok", "cases": [{"equals": False, "outcome": "failure"}]}],
    "outputs": [{"source": "output.rows", "each": [{"source": "item.id"}]}],
}
PAGE_MARK = "the page's number"
FILTERED = {"outputs": [REVIEW["outputs"][0] | {"jq": 'map(select(.state == "open"))'}]}


def paged(pages: int) -> dict:
    """The server never runs out of rows, so `max` says how many pages are fetched."""
    return {"pages": {"items": "output.rows", "input": "page", "by": "page", "max": pages}}


def be_the_server(tools: int, rows: int) -> None:
    """It has its answers ready, so that the time is that of `serve`."""
    listed = [{"name": f"t{n}", "inputSchema": INPUT, "outputSchema": OUTPUT} for n in range(tools)]
    row = {"title": "Ticket 00001", "state": "open", "user": {"login": "ada", "id": 7}, "note": "x" * 110}
    data = {"ok": True, "rows": [{"id": n} | row for n in range(rows)]}
    data["rows"][0]["note"] = PAGE_MARK
    # As the protocol asks, the text repeats the structured result. So 1,000 rows are 420 kB.
    text = {"type": "text", "text": json.dumps(data, separators=(",", ":"))}
    answers = {
        "initialize": json.dumps(GREETING | {"serverInfo": ABOUT}),
        "tools/list": json.dumps({"tools": listed}),
        "tools/call": json.dumps({"content": [text], "structuredContent": data}, separators=(",", ":")),
    }
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = answers[request["method"]]
            # `serve` stops at a page that comes again, so each must differ.
            if page := request.get("params", {}).get("arguments", {}).get("page"):
                result = result.replace(PAGE_MARK, str(page))
            print(f'{{"jsonrpc":"2.0","id":{request["id"]},"result":{result}}}', flush=True)


class Client:
    def __init__(self, process: subprocess.Popen) -> None:
        self.process = process
        self.asked = 0

    def send(self, message: dict) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.process.stdin.flush()

    def seconds_for(self, method: str, params: dict) -> float:
        self.asked += 1
        start = time.perf_counter()
        self.send({"id": self.asked, "method": method, "params": params})
        answer = self.process.stdout.readline()
        seconds = time.perf_counter() - start
        assert b'"result"' in answer and b'"isError":true' not in answer, answer[:300]
        assert b"fetching stopped" not in answer, "the pages repeat, so they were not all fetched"
        return seconds

    def seconds_to_start(self) -> float:
        greeting = self.seconds_for("initialize", GREETING | {"clientInfo": ABOUT})
        self.send({"method": "notifications/initialized"})
        return greeting + self.seconds_for("tools/list", {})

    def median_call(self, calls: int) -> float:
        return statistics.median(self.seconds_for("tools/call", {"name": "t0"}) for _ in range(calls))

    def resident_kib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0])


@contextmanager
def serving(tools: int, rows: int, keys: dict | None = None) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as folder:
        for n in range(tools):
            Path(folder, f"t{n}.review.json").write_text(json.dumps(REVIEW | (keys or {}) | {"capability": f"t{n}"}))
        command = [PROGRAM, "serve", "--review", folder, "--", sys.executable, "-S", __file__, str(tools), str(rows)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, bufsize=1 << 20, **pipes) as process:
            yield Client(process)


def measure(tools: int, rows: int, keys: dict | None = None) -> dict[str, float]:
    with serving(tools, rows, keys) as client:
        return {"start": client.seconds_to_start(), "call": client.median_call(100)}


def compare(label: str, more: float, less: float) -> None:
    print(f"{label}: {more / less:.1f}x ({more * 1000:.2f} ms / {less * 1000:.2f} ms)")


def main() -> None:
    # A result past 1 MiB is read in a worker, so the growth is shown on each side of that, and across it.
    call = {rows: measure(1, rows)["call"] for rows in (200, 2_000, 4_000, 20_000, 40_000)}
    for rows in (2_000, 20_000, 40_000):
        compare(f"a call with {rows:,} rows / {rows // 10:,}", call[rows], call[rows // 10])
    compare("a jq filter on 420 kB / none", measure(1, 1_000, FILTERED)["call"], measure(1, 1_000)["call"])
    compare("100 pages / 10", measure(1, 30, paged(100))["call"], measure(1, 30, paged(10))["call"])
    many, few = measure(5_000, 10), measure(500, 10)
    for what in ("start", "call"):
        compare(f"{what} with 5,000 wrappers / 500", many[what], few[what])
    with serving(1, 10) as client:
        client.seconds_to_start()
        client.median_call(10_000)
        early = client.resident_kib()
        client.median_call(90_000)
        print(f"memory after 100,000 calls / 10,000: {client.resident_kib() / early:.2f}x ({early} KiB)")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        be_the_server(int(sys.argv[1]), int(sys.argv[2]))
    else:
        main()
