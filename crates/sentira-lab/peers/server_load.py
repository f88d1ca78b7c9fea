"""Loads the server with wrk, and then with a mix of sound and unsound requests whose every answer is checked.

Usage: server_load.py SENTIRA TEXTS.txt SECONDS. It needs Linux.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

BATCH = 1000
CLIENTS = 8
# Sends each line of a file in turn as a body.
SCRIPT = """
local requests, turn = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do table.insert(requests, wrk.format("POST", nil, nil, body)) end
end
function request() turn = turn % #requests + 1; return requests[turn] end
"""


def wrk(address: str, bodies: list[object], connections: int) -> tuple[float, str]:
    """Requests a second, and the 99th percentile of their latency."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script").write_text(SCRIPT)
        Path(folder, "bodies").write_text("\n".join(map(json.dumps, bodies)))
        command = f"wrk -t1 -c{connections} -d10s --latency -s script http://{address}/v1/analyze -- bodies"
        printed = subprocess.check_output(command.split(), cwd=folder, text=True)
    assert "Non-2xx" not in printed and "Socket errors" not in printed, printed
    return float(re.findall(r"Requests/sec: +(\S+)", printed)[0]), re.findall(r"99% +(\S+)", printed)[0]


def client(address: str, texts: list[str], expected: list[object], seed: int, end: float) -> Counter[int]:
    rng, statuses, connection = random.Random(seed), Counter[int](), HTTPConnection(address, timeout=60)
    while time.monotonic() < end:
        at, draw = rng.randrange(len(texts) - BATCH), rng.random()
        body, status, answer = json.dumps({"text": texts[at]}).encode(), 200, expected[at]
        if draw < 0.001:
            body, status = bytes(9 << 20), 413
        elif draw < 0.1:
            body, status = rng.choice([body[: rng.randrange(len(body))], rng.randbytes(200), b"[" * 5000]), 400
        elif draw < 0.11:
            body, answer = (
                json.dumps({"texts": texts[at : at + BATCH]}).encode(),
                {"results": expected[at : at + BATCH]},
            )
        connection.request("POST", "/v1/analyze", body)
        response = connection.getresponse()
        got = json.load(response)
        assert response.status == status and (status != 200 or got == answer), (response.status, got)
        statuses[status] += 1
    return statuses


def main(program: str, path: str, seconds: str) -> None:
    texts = Path(path).read_text(encoding="utf-8").rstrip("\n").split("\n")
    with tempfile.TemporaryFile() as out:
        start = time.perf_counter()
        subprocess.run([program, "analyze", path, "-q"], stdout=out, check=True)
        usual, _ = len(texts) / (time.perf_counter() - start), out.seek(0)
        rows = [json.loads(line) for line, _ in zip(out, range(50 * BATCH), strict=False)]
    texts, expected = [row.pop("text") for row in rows], rows
    server = subprocess.Popen([program, "serve", "--port=0"], stderr=subprocess.PIPE, text=True)
    try:
        assert server.stderr
        address = server.stderr.readline().strip().rpartition("/")[2]
        rate, slow = wrk(address, [{"text": own} for own in texts], 32)
        print(f"single: {rate:,.0f} requests a second, p99 {slow}")
        rate, _ = wrk(address, [{"texts": texts[at : at + BATCH]} for at in range(0, len(texts), BATCH)], 4)
        print(f"batches: {rate * BATCH:,.0f} texts a second, {rate * BATCH / usual:.0%} of the command's")
        end, megabytes = time.monotonic() + float(seconds), []
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(client, address, texts, expected, seed, end) for seed in range(CLIENTS)]
            for _ in range(5):
                time.sleep(float(seconds) / 5)
                kibibytes = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
                megabytes.append(round(int(kibibytes) * 1024 / 1e6))
        print(f"mixed, all as expected: {sum((own.result() for own in clients), Counter[int]())}; MB: {megabytes}")
    finally:
        server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
