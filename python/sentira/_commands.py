"""The commands that read a whole table.

`data` is a pandas, Polars or Arrow table, a dict of columns, a list of dicts, or the path of a file or several.
Keywords are the command's options, as `from_scratch=True` is `--from-scratch`.
"""

import json
from typing import Any

from ._pages import Report
from ._resources import Lexicon, Model
from ._running import folder, read


def train(data: object, /, *, label: str = "label", **options: object) -> Model:
    """Makes a model from labelled rows, as `sentira train` does. Its `figures` say how good it is.

    With `teacher`, the rows need no labels.
    """
    with folder() as own:
        output, column = own.path("model.sentira"), None if options.get("teacher") and label == "label" else label
        figures = json.loads(own.run("train", data, label=column, output=output, json=True, **options))
        return Model(read(output), figures)


def evaluate(data: object, /, *, label: str = "label", **options: object) -> dict[str, Any]:
    """Measures a model, or with `recipe` or `folds` cross-validates, as `sentira evaluate` does."""
    with folder() as own:
        return dict(json.loads(own.run("evaluate", data, label=label, json=True, **options)))


def audit(data: object, /, *, entity: str, label: str = "label", **options: object) -> dict[str, Any]:
    """Tests whether a recipe reads the opinion or remembers the product, as `sentira audit` does."""
    with folder() as own:
        return dict(json.loads(own.run("audit", data, label=label, entity=entity, json=True, **options)))


def report(data: object, /, **options: object) -> Report:
    """Says how people feel, about what, and what changed, as `sentira report` does."""
    with folder() as own:
        output = own.path("report.html")
        figures = json.loads(own.run("report", data, output=output, json=True, **options))
        return Report(read(output), figures)


def build_lexicon(data: object, /, *, label: str = "label", **options: object) -> Lexicon:
    """Scores terms by how often positive and negative texts have them, as `sentira lexicon build` does."""
    with folder() as own:
        output = own.path("lexicon.tsv")
        own.run("lexicon build", data, label=label, output=output, **options)
        return Lexicon(read(output))
