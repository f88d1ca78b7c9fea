"""Scores a Spark DataFrame, or builds a lexicon of it. Every executor needs `sentira` and `pyarrow`."""

import os
from collections.abc import Iterator
from typing import Any, Unpack

import pyarrow
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from . import _commands, _tables
from ._analysis import Options, check_are_free, engine_for
from ._native import Engine
from ._resources import Lexicon
from ._running import ENDINGS, File, folder, plain, read

__all__ = ["analyze", "build_lexicon"]

# What is chosen when texts are counted; the rest is chosen when the counts are added up.
COUNTING = ("lang", "phrases", "plain", "negators")
COUNTED_BYTES = 256 << 20


def _portable(value: Any) -> object:
    """A path on the driver as its file's contents."""
    if isinstance(value, list | tuple):
        return [_portable(own) for own in value]
    if isinstance(value, str | os.PathLike) and os.path.isfile(value):
        return File(read(value), os.path.basename(value))
    polarity, _, path = value.partition("=") if isinstance(value, str) else ("", "", "")
    # A list's name can give its polarity too.
    return File(read(path), f"{polarity}.txt") if os.path.isfile(path) else value


class _Scorer:
    """A broadcast variable, so that each of an executor's processes opens the model once."""

    def __init__(self, head: dict[str, Any], options: dict[str, Any]) -> None:
        self.head, self.options = head, options
        self.opened: Engine | None = None

    def engine(self) -> Engine:
        self.opened = self.opened or engine_for(self.head, self.options)
        return self.opened

    def score(self, batch: pyarrow.RecordBatch) -> pyarrow.Table:
        engine = self.engine()
        # Spark gives each task one core.
        results = engine.arrays([(name, _tables.native(batch[name])) for name in engine.columns], 1)
        return _tables.beside(pyarrow.table(batch), pyarrow.table(results))


def analyze(frame: DataFrame, /, **options: Unpack[Options]) -> DataFrame:
    """The same rows with the columns of `sentira.analyze`, whose keywords it takes. Only names tell it the text.

    Models and other files are read on the driver, and sent to the executors.
    """
    own = {
        name: _portable(plain(value)) if name in ENDINGS else value
        for name, value in options.items()
        if name != "threads"
    }
    head: dict[str, Any] = {name: [] for name in frame.columns}
    engine = engine_for(head, own)
    check_are_free(engine.fields, head)
    added = from_arrow_schema(pyarrow.table(engine.arrays([], 1)).schema)
    scorer = frame.sparkSession.sparkContext.broadcast(_Scorer(head, own))

    def score(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for batch in batches:
            yield from scorer.value.score(batch).combine_chunks().to_batches()

    return frame.mapInArrow(score, StructType([*frame.schema.fields, *added.fields]))


def _counts(batches: list[pyarrow.RecordBatch], options: dict[str, object]) -> pyarrow.RecordBatch:
    with folder() as own:
        output = own.path("part.counts.zst")
        own.run("lexicon build", pyarrow.Table.from_batches(batches), text="text", output=output, threads=1, **options)
        return pyarrow.record_batch({"counts": [read(output)]})


def build_lexicon(frame: DataFrame, /, *, text: str = "text", label: str = "label", **options: Any) -> Lexicon:
    """That of `sentira.build_lexicon`. Each partition is counted where it lies, and the driver adds up the counts."""
    counting = {name: options.pop(name) for name in COUNTING if name in options}

    def count(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        held, size = [], 0
        for batch in batches:
            held.append(batch)
            if (size := size + batch.nbytes) >= COUNTED_BYTES:
                yield _counts(held, counting)
                held, size = [], 0
        if held:
            yield _counts(held, counting)

    rows = frame.select(functions.col(text).alias("text"), functions.col(label).alias("label")).dropna()
    # Counting is done in parallel first, since the driver then fetches one partition at a time.
    counts = rows.mapInArrow(count, "counts binary").persist()
    try:
        if not counts.count():
            raise ValueError(f"no row has both {text!r} and {label!r}")
        with folder() as own:
            paths = [own.put(File(bytes(row.counts), "part.counts.zst")) for row in counts.toLocalIterator()]
            return _commands.build_lexicon(paths, **options)
    finally:
        counts.unpersist()
