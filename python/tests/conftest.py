import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "sentira"]


def command(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def added(*arguments):
    """The fields that the command line adds to each row."""
    rows = map(json.loads, command("analyze", "--output-format=jsonl", *arguments).splitlines())
    return [{name: value for name, value in row.items() if name.startswith("sentiment")} for row in rows]


def example(name):
    with open(EXAMPLES / name, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {name: [row[name] for row in rows] for name in rows[0]}


@pytest.fixture(scope="session")
def reviews():
    return example("reviews.csv")["text"]


@pytest.fixture(scope="session")
def labelled():
    return example("labelled.csv")
