#!/usr/bin/env python3
"""How reading each format through `serve` scales, and how much of it fits the limit on memory.

usage: formats.py [WRAPWRIGHT]

Linux only. Without an argument it runs the program that `cargo build --release` makes.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from serving import ABOUT, GREETING, PROGRAM, Client

MOST_BYTES = 16 << 20
MOST_VALUES = 999_000
ROUNDS = 15


class Writing(NamedTuple):
    """One way for a tool to write a list of records. In `row`, N stands for the row's number."""

    parse: dict
    opening: str
    row: str
    closing: str = ""
    values_in_a_row: int = 3

    def text(self, rows: int) -> str:
        return self.opening + "".join(self.row.replace("N", f"{n:07}") for n in range(rows)) + self.closing

    def most_rows(self) -> int:
        room = MOST_BYTES - len(self.opening + self.closing)
        return min(room // len(self.row.replace("N", "0" * 7)), MOST_VALUES // self.values_in_a_row)


RECORD = '{"id": "N", "name": "Ada Lovelace"}'
WRITINGS = {
    "json": Writing({"as": "json"}, "[", RECORD + ",", "{}]"),
    "json_lines": Writing({"as": "json_lines"}, "", RECORD + "\n"),
    "json_in_prose": Writing({"as": "json_in_prose"}, "Rows:\n[", RECORD + ",", "{}]\nDone."),
    "python": Writing({"as": "python"}, "[", RECORD + ",", "]"),
    "yaml": Writing({"as": "yaml"}, "", "- id: N\n  name: Ada Lovelace\n"),
    "table": Writing({"as": "table"}, "| id | name |\n|---|---|\n", "| N | Ada Lovelace |\n"),
    "table in HTML": Writing({"as": "table"}, "<table><tr><th>id<th>name\n", "<tr><td>N<td>Ada Lovelace\n", "</table>"),
    "columns": Writing({"as": "columns"}, "id        name\n", "N   Ada Lovelace\n"),
    "csv": Writing({"as": "csv"}, "id,name\n", "N,Ada Lovelace\n"),
    "fields": Writing({"as": "fields"}, "", "key N: Ada Lovelace\n", values_in_a_row=1),
    "field_groups": Writing({"as": "field_groups"}, "", "id: N\nname: Ada Lovelace\n\n"),
    "lines": Writing({"as": "lines", "templates": ["[{id}] {name}"]}, "", "[N] Ada Lovelace\n"),
    "pattern": Writing({"as": "pattern", "pattern": r"(?P<id>\d+) (?P<name>.+)"}, "", "N Ada Lovelace\n"),
    "pattern that looks far": Writing({"as": "pattern", "pattern": r"(?s)(?P<id>\d+) (?P<name>\w+)(?:.*?END)?"}, "", "N Ada\n"),
}
# A record of one field takes the most memory for its size.
NARROW = {
    "json_lines, one field": Writing({"as": "json_lines"}, "", '{"id": "N, a teapot"}\n', values_in_a_row=2),
    "csv, one column": Writing({"as": "csv"}, "id\n", "N and a very tall blue vase\n", values_in_a_row=2),
}


def be_the_server(name: str, sizes: list[str]) -> None:
    """It has a tool for each number of rows, and its results ready, so that the time is that of `serve`."""
    texts = {size: (WRITINGS | NARROW)[name].text(int(size)) for size in sizes}
    results = {size: json.dumps({"content": [{"type": "text", "text": text}]}) for size, text in texts.items()}
    results["initialize"] = json.dumps(GREETING | {"serverInfo": ABOUT})
    results["tools/list"] = json.dumps({"tools": [{"name": size, "inputSchema": {"type": "object"}} for size in sizes]})
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = results[request["params"]["name"] if request["method"] == "tools/call" else request["method"]]
            print(f'{{"jsonrpc":"2.0","id":{request["id"]},"result":{result}}}', flush=True)


@contextmanager
def serving(name: str, sizes: list[int]) -> Iterator[Client]:
    parse = (WRITINGS | NARROW)[name].parse | {"source": "text"}
    review = {"version": 3, "runs_on": "serve", "parse": parse, "outputs": [{"source": "parsed", "as": "rows"}]}
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            Path(folder, f"{size}.review.json").write_text(json.dumps(review | {"capability": str(size)}))
        server = [sys.executable, "-BS", __file__, "--server", name, *map(str, sizes)]
        command = [sys.argv[1] if sys.argv[1:] else PROGRAM, "serve", "--review", folder, "--", *server]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, bufsize=1 << 20, **pipes) as process:
            client = Client(process)
            client.seconds_to_start()
            yield client


def call_cost(client: Client, size: int) -> float:
    return client.seconds_for("tools/call", {"name": str(size)})


def median_costs(name: str, sizes: list[int]) -> list[float]:
    with serving(name, sizes) as client:
        rounds = [[call_cost(client, size) for size in sizes] for _ in range(ROUNDS)]
    return [statistics.median(costs) for costs in zip(*rounds)]


def fits_a_worker(name: str, rows: int) -> bool:
    with serving(name, [rows]) as client:
        client.send({"id": "large", "method": "tools/call", "params": {"name": str(rows)}})
        return b'"isError":true' not in client.process.stdout.readline()


def main() -> None:
    costs = {name: median_costs(name, [2_000, 20_000]) for name in WRITINGS}
    for name, (few, many) in costs.items():
        print(f"{name}: 20,000 rows {many * 1000:.0f} ms, {many / few:.1f}x 2,000 rows, {many / costs['json'][1]:.2f}x JSON")
    for name, writing in (WRITINGS | NARROW).items():
        rows = writing.most_rows()
        while not fits_a_worker(name, rows):
            rows = rows * 9 // 10
        print(f"{name}: {rows:,} rows with {rows * writing.values_in_a_row:,} values fit, of {writing.most_rows():,} at the limits")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--server"]:
        be_the_server(sys.argv[2], sys.argv[3:])
    else:
        main()
