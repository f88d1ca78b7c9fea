"""Times the Python package beside the command line and VADER. Usage: python_speed.py SENTIRA TEXTS.txt"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas
import polars
import pyarrow
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import sentira

RUNS = 5
CALLS = 20_000
IMPORT = "import time; start = time.perf_counter(); import sentira; print(time.perf_counter() - start)"


def race(contenders: list[Callable[[], object]]) -> list[float]:
    """Each one's median seconds. They take turns."""

    def seconds(contender: Callable[[], object]) -> float:
        start, _kept = time.perf_counter(), contender()
        return time.perf_counter() - start

    return [median(own) for own in zip(*([seconds(own) for own in contenders] for _ in range(RUNS)), strict=True)]


def main(program: str, path: str) -> None:
    texts = Path(path).read_text(encoding="utf-8").rstrip("\n").split("\n")
    inputs = [pyarrow.array(texts), polars.Series(texts), pandas.Series(texts), texts]

    def command(threads: int) -> None:
        with tempfile.TemporaryFile() as out:
            subprocess.run([program, "analyze", path, "-q", f"--threads={threads}"], stdout=out, check=True)

    print("| Texts a second | Command | Arrow | Polars | pandas | List |\n|---|" + "--:|" * 5)
    for threads in (1, 2):
        calls: list[Callable[[], object]] = [partial(sentira.analyze, own, threads=threads) for own in inputs]
        rates = [len(texts) / own for own in race([partial(command, threads), *calls])]
        print(f"| Threads: {threads} |", " | ".join(f"{own:,.0f} ({own / rates[0]:.0%})" for own in rates), "|")

    def each(score: Callable[[str], object]) -> None:
        for text in texts[:CALLS]:
            score(text)

    scorers = [SentimentIntensityAnalyzer().polarity_scores, sentira.analyze, sentira.polarity_scores]
    rates = [CALLS / own for own in race([partial(each, own) for own in scorers])]
    print("\n| | VADER | `analyze` | `polarity_scores` |\n|---|--:|--:|--:|")
    print("| Calls a second |", " | ".join(f"{own:,.0f} ({own / rates[0]:.1f}×)" for own in rates), "|")
    imports = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(RUNS)]
    print(f"\n`import sentira`: {1000 * median(imports):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
