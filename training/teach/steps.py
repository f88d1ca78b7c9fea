"""The command line that the scripts' Python steps share."""

import argparse
from collections.abc import Callable
from pathlib import Path


def run_step(description: str | None, *steps: Callable[[Path, Path], None]) -> None:
    named = {step.__name__: step for step in steps}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("step", choices=named)
    parser.add_argument("data", type=Path)
    parser.add_argument("build", type=Path)
    arguments = parser.parse_args()
    named[arguments.step](arguments.data, arguments.build)
