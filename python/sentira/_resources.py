"""Models and lexicons, in memory."""

import csv
import io
import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ._running import File, folder, read


class Model(File):
    """A trained model. Give it to any function as `model`. It pickles, and its file is the command line's."""

    def __init__(self, data: bytes, figures: dict[str, Any] | None = None) -> None:
        super().__init__(data, "model.sentira")
        #: How well it did on rows that were held out, if it has just been trained.
        self.figures = figures

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Reads and checks a model's file."""
        model = cls(read(path))
        if not model._data.startswith(b"SENTIRA\0"):
            raise ValueError(f"{os.fspath(path)} is no model; for a lexicon, use Lexicon.load")
        with folder() as own:
            model.info = json.loads(own.run("info", os.path.abspath(path), json=True))
        if "labels" not in model.info:
            raise ValueError(f"{os.fspath(path)} is no model of sentiment; name a file that `train` made")
        return model

    @cached_property
    def info(self) -> dict[str, Any]:
        """Its card, labels, fields and recipe, as `sentira info --json` gives them."""
        with folder() as own:
            return dict(json.loads(own.run("info", own.put(self), json=True)))

    @property
    def labels(self) -> list[str]:
        return list(self.info["labels"]["names"])

    def __repr__(self) -> str:
        return f"<sentira.Model of {', '.join(self.labels)}>"


class Lexicon(File, Mapping[str, float]):
    """Terms with scores. Give it as `lexicon` to correct a model, or as `model` to score with it alone."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data, "lexicon.tsv")

    @classmethod
    def load(cls, *names: str | os.PathLike[str]) -> "Lexicon":
        """Reads files in any usual layout, or a built-in lexicon by its language. Later ones overrule earlier ones."""
        with folder() as own:
            output = own.path("lexicon.tsv")
            own.run("lexicon merge", names, output=output)
            return cls(read(output))

    @cached_property
    def _scores(self) -> dict[str, float]:
        rows = csv.DictReader(io.StringIO(self._data.decode(), newline=""), delimiter="\t")
        return {_unguarded(row["term"]): float(row["score"]) for row in rows}

    def __getitem__(self, term: str) -> float:
        return self._scores[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)

    def __hash__(self) -> int:
        return hash(self._data)

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Lexicon) else super().__eq__(other)

    def __repr__(self) -> str:
        return f"<sentira.Lexicon of {len(self):,} terms>"


def _unguarded(term: str) -> str:
    """In the file, an apostrophe keeps a spreadsheet from running a term such as `=)`."""
    return term[1:] if term.startswith(("'=", "'+", "'-", "'@")) else term
