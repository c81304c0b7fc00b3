#!/usr/bin/env python3
"""Mixed load on one `serve` under 1 GiB, with results and expressions at and past each limit.

usage: load.py [WRAPWRIGHT [SECONDS]]

Linux only. It exits with 1 if `serve` ends, leaves a worker behind, or fails a small call.
"""

import itertools
import json
import random
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from serving import ABOUT, GREETING, PROGRAM

MIB = 1 << 20
HEAVY_CALLERS = 6
SHARE_CANCELLED = 0.2


class Load(NamedTuple):
    review: dict
    text: Callable[[], str]
    argument_bytes: int = 0


def reading(form: str, jq: str | None = None, **options: str) -> dict:
    output = {"source": "parsed", "as": "rows"} | ({"jq": jq} if jq else {})
    return {"parse": {"source": "text", "as": form} | options, "outputs": [output]}


def csv(rows: int) -> str:
    return "id,name,price\nPAGE,first,0\n" + "1234567,a tall blue vase,24.5\n" * rows


TEXT = {"outputs": [{"source": "text"}]}
PAGED = reading("csv", "length") | {"pages": {"items": "parsed", "input": "page", "by": "page", "max": 20}}
LOADS = {
    "csv_at_the_limit": Load(reading("csv"), lambda: csv(240_000)),
    "csv_past_the_limit": Load(reading("csv"), lambda: csv(600_000)),
    "json_at_the_limit": Load(reading("json"), lambda: json.dumps([{"id": "x" * 20}] * 250_000)),
    "json_too_deep": Load(reading("json"), lambda: "[" * MIB),
    "text_at_the_limit": Load(TEXT, lambda: "x" * 30 * MIB),
    "reply_near_the_limit": Load(TEXT, lambda: "x" * 63 * MIB),
    "reply_past_the_limit": Load(TEXT, lambda: "x" * 65 * MIB),
    "request_at_the_limit": Load(TEXT, lambda: "fine", 15 * MIB),
    "pages": Load(PAGED, lambda: csv(11_000)),
    "pages_past_the_limit": Load(PAGED, lambda: csv(200_000)),
    "pattern_that_looks_far": Load(reading("pattern", pattern=r"(?s)(?P<a>\w+)(?:.*?END)?"), lambda: "word " * 200_000),
    "jq_quick": Load(reading("json", "map(. + 1)"), lambda: "[1, 2]"),
    "jq_endless": Load(reading("json", "last(range(1e18))"), lambda: "[]"),
    "jq_too_large": Load(reading("json", '"x" * .[0]'), lambda: "[4000000000]"),
    "jq_too_deep": Load(reading("json", "def f: 1 + f; f"), lambda: "[]"),
}
SMALL = {"small": Load(reading("json"), lambda: '[{"id": 1}]')}


def be_the_server() -> None:
    loads = LOADS | SMALL
    inputs = {"type": "object", "properties": {"page": {"type": "integer"}, "note": {"type": "string"}}}
    results = {name: json.dumps({"content": [{"type": "text", "text": load.text()}]}) for name, load in loads.items()}
    results["initialize"] = json.dumps(GREETING | {"serverInfo": ABOUT})
    results["tools/list"] = json.dumps({"tools": [{"name": name, "inputSchema": inputs} for name in loads]})
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            params = request.get("params", {})
            result = results.get(params.get("name", request["method"]), "{}")
            page = str(params.get("arguments", {}).get("page", 1))
            print(f'{{"jsonrpc":"2.0","id":{request["id"]},"result":{result.replace("PAGE", page, 1)}}}', flush=True)


class SharedClient:
    """Several threads call through it at once."""

    def __init__(self, process: subprocess.Popen) -> None:
        self.process, self.ids, self.lock = process, itertools.count(), threading.Lock()
        self.waiting: dict[int, Future] = {}
        threading.Thread(target=self.read, daemon=True).start()

    def read(self) -> None:
        for answer in map(json.loads, self.process.stdout):
            self.waiting.pop(answer.get("id"), Future()).set_result(answer)
        for unanswered in list(self.waiting.values()):
            unanswered.set_result({"error": {"message": "serve has ended"}})

    def send(self, **message: object) -> None:
        with self.lock:
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
            self.process.stdin.flush()

    def ask(self, method: str, params: dict, cancel_after: float | None = None) -> dict | None:
        number, answer = next(self.ids), Future()
        self.waiting[number] = answer
        self.send(id=number, method=method, params=params)
        if cancel_after is None:
            return answer.result(timeout=120)
        time.sleep(cancel_after)
        self.send(method="notifications/cancelled", params={"requestId": number})
        return None

    def ending_of(self, name: str, cancel_after: float | None = None) -> str:
        arguments = {"note": "x" * (LOADS | SMALL)[name].argument_bytes}
        answer = self.ask("tools/call", {"name": name, "arguments": arguments}, cancel_after)
        if answer is None:
            return "cancelled"
        said = answer.get("result", {}).get("structuredContent", answer.get("error"))
        return said.get("message", said.get("outcome"))[:110]


def workers_of(pid: int) -> list[int]:
    children = [child for task in Path(f"/proc/{pid}/task").glob("*/children") for child in read_or_nothing(task).split()]
    return [int(child) for child in children if "--as-worker" in read_or_nothing(Path(f"/proc/{child}/cmdline"))]


def read_or_nothing(file: Path) -> str:
    """A process or a thread may end at any moment."""
    try:
        return file.read_text()
    except OSError:
        return ""


def resident_mib(pids: list[int]) -> int:
    pages = (read_or_nothing(Path(f"/proc/{pid}/statm")).split()[1:2] for pid in pids)
    return sum(int(count) for found in pages for count in found) * resource.getpagesize() // MIB


def run(client: SharedClient, seconds: float) -> bool:
    end, endings = time.monotonic() + seconds, Counter()
    waits, workers, peak = [], set(), 0

    def call_heavily(choice: random.Random) -> None:
        while time.monotonic() < end:
            name = choice.choice(list(LOADS))
            cancel_after = choice.random() if choice.random() < SHARE_CANCELLED else None
            endings[name, client.ending_of(name, cancel_after)] += 1

    callers = [threading.Thread(target=call_heavily, args=(random.Random(seed),), daemon=True) for seed in range(HEAVY_CALLERS)]
    for caller in callers:
        caller.start()
    while any(caller.is_alive() for caller in callers):
        start = time.monotonic()
        endings["small", client.ending_of("small")] += 1
        waits.append(time.monotonic() - start)
        running = workers_of(client.process.pid)
        workers.update(running)
        peak = max(peak, resident_mib([client.process.pid, *running]))
        time.sleep(0.02)
    is_serving = client.process.poll() is None
    client.process.stdin.close()
    client.process.wait(30)
    time.sleep(1)
    left = [pid for pid in workers if "--as-worker" in read_or_nothing(Path(f"/proc/{pid}/cmdline"))]
    for (name, ending), times in sorted(endings.items()):
        print(f"{times:6} {name}: {ending}")
    print(f"small calls: median {sorted(waits)[len(waits) // 2] * 1000:.1f} ms, longest {max(waits):.1f} s")
    print(f"peak of serve and its workers: {peak} MiB; {len(workers)} workers seen, {len(left)} left behind")
    return is_serving and not left and endings["small", "ok"] == len(waits)


def main(program: str = str(PROGRAM), seconds: str = "600") -> int:
    with tempfile.TemporaryDirectory() as folder:
        for name, load in (LOADS | SMALL).items():
            review = {"version": 4, "capability": name, "runs_on": "serve"} | load.review
            Path(folder, f"{name}.review.json").write_text(json.dumps(review))
        command = [program, "serve", "--review", folder, "--", sys.executable, "-B", __file__, "--server"]
        limited = ["sh", "-c", 'ulimit -v 1048576; exec "$@"', "sh", *command]
        with subprocess.Popen(limited, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            client = SharedClient(process)
            client.ask("initialize", GREETING | {"clientInfo": ABOUT})
            client.send(method="notifications/initialized")
            return 0 if run(client, float(seconds)) else 1


if __name__ == "__main__":
    sys.exit(be_the_server() if sys.argv[1:] == ["--server"] else main(*sys.argv[1:]))
