"""`analyze`."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, TypedDict, Unpack, overload

from . import _tables
from ._native import Engine
from ._running import ENDINGS, File, folder, plain, warn_of

Result = dict[str, Any]
Named = str | os.PathLike[str] | File
MOST_KEPT = 16
# The options whose values may change under the same name, or may not be hashed.
LISTED = {*ENDINGS, "text"}


class Options(TypedDict, total=False):
    """Those of `sentira analyze`."""

    model: Named | Mapping[str, float] | None
    lang: str | None
    lexicon: Named | Mapping[str, float] | Sequence[Named] | None
    rules: Named | None
    categories: Named | Mapping[str, Sequence[str]] | Sequence[Named] | None
    escalate: Named | None
    escalate_share: float | None
    escalate_below: float | None
    precision: str | None
    probabilities: bool
    explain: bool
    sentences: bool
    emotions: bool
    aspects: bool
    topics: Named | Mapping[str, Sequence[str]] | Sequence[str] | None
    text: str | Sequence[str] | None
    target: Any
    window: int | None
    translate_with: str | None
    parsed: str | None
    prefix: str
    threads: int | None


def engine_for(columns: Mapping[str, Any], options: Mapping[str, object], is_lone: bool = False) -> Engine:
    """What the command line would do with a table that starts as these columns do."""
    if unknown := next((name for name in options if name not in Options.__annotations__), None):
        raise TypeError(f"analyze has no option {unknown!r}; it has {', '.join(Options.__annotations__)}")
    with folder() as own:
        head = [(name, _tables.head(cells)) for name, cells in columns.items()]
        engine = Engine(own.arguments(options), head, is_lone)
    warn_of(engine.notes)
    return engine


def check_are_free(fields: list[str], columns: Mapping[str, Any]) -> None:
    if taken := next((name for name in fields if name in columns), None):
        raise ValueError(f"the table already has a column {taken!r}; give the new columns another name with `prefix`")


_kept: dict[Hashable, Engine] = {}


def _frozen(value: object) -> object:
    """Something that differs once a file, a dict or a list has changed."""
    if isinstance(value, str | os.PathLike):
        paths = (own for own in (value, str(value).partition("=")[2]) if os.path.isfile(own))
        return value, *((own.st_ino, own.st_size, own.st_mtime_ns) for own in map(os.stat, paths))
    if isinstance(value, File | None):
        return value
    if isinstance(value, Mapping):
        return tuple((key, tuple(own) if isinstance(own, list | set) else own) for key, own in value.items())
    own = plain(value)
    return tuple(map(_frozen, own)) if isinstance(own, list | tuple) else _frozen(own) if isinstance(own, dict) else own


def _kept_engine(names: tuple[str, ...], options: Mapping[str, object], is_lone: bool) -> Engine:
    """That for these columns, of which the options name the text."""
    key = names, is_lone, *[(name, _frozen(own) if name in LISTED else own) for name, own in options.items()]
    if (engine := _kept.get(key)) is None:
        if len(_kept) >= MOST_KEPT:
            _kept.clear()
        engine = _kept[key] = engine_for({name: [] for name in names}, options, is_lone)
    return engine


def _engine(options: Mapping[str, object], has_target: bool = False) -> Engine:
    """That for lone texts. A model of several fields takes each as its first."""
    if options.get("text") is not None:
        raise ValueError("`text` names a column, and this is no table; leave it out")
    names = ("text", "target") if has_target else ("text",)
    return _kept_engine(names, {**options, "target": "target"} if has_target else options, is_lone=True)


_usual: Engine | None = None


@overload
def analyze(data: str | None, /, **options: Unpack[Options]) -> Result: ...
@overload
def analyze(data: list[Any] | tuple[Any, ...], /, **options: Unpack[Options]) -> list[Result]: ...
@overload
def analyze(data: object, /, **options: Unpack[Options]) -> Any: ...
def analyze(data: Any, /, **options: Any) -> Any:
    """Scores texts, with the fields and the numbers of `sentira analyze`, whose options are its keywords.

    A string gives a dict, and a list a list of them. A pandas, Polars or Arrow column gives a table of that library,
    and a table gives itself with more columns. A Polars expression gives a struct. None and NaN are `empty`.

    `target` is a phrase, a pair of offsets, or a column of those; for a table, that column's name.
    """
    global _usual
    if type(data) is str and not options:
        _usual = _usual or _engine({})
        return _usual.one(data)
    if type(data) is str and "target" not in options and "threads" not in options:
        return _engine(options).one(data)
    if type(data).__name__ == "Expr" and _tables.library_of(data) == "polars":
        return _of_expression(data, options)
    threads = options.pop("threads", None)
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError("`threads` must be from 1 to 1024")
    data = _tables.collected(data)
    if _tables.is_table(data):
        return _of_table(data, options, threads or 0)
    if _tables.is_one(data):
        return _of_column([data], options, 1)[0]
    return _of_column(
        data if _tables.library_of(data) or type(data) is list else _tables.values(data), options, threads or 0
    )


def _of_column(texts: Any, options: dict[str, Any], threads: int) -> Any:
    target = options.pop("target", None)
    if isinstance(target, tuple | list) and len(target) == 2 and all(hasattr(own, "__index__") for own in target):
        target = str([int(own) for own in target])
    if target is not None and _tables.is_one(target):
        target = [target] * len(texts)
    indexes = [own.index for own in (texts, target) if hasattr(own, "iloc")]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise ValueError("the texts and `target` have different indexes; align them first")
    if type(texts) is not list:
        for own in _tables.first(texts):
            _tables.text(own)
    columns = [texts] if target is None else [texts, target]
    return _results(_engine(options, target is not None), texts, columns, threads)


def _of_table(table: Any, options: dict[str, Any], threads: int) -> Any:
    columns = _tables.columns(table)
    # Unless it is named, the text is told by the first rows, and another table's might be elsewhere.
    engine = _kept_engine(tuple(columns), options, False) if options.get("text") else engine_for(columns, options)
    check_are_free(engine.fields, columns)
    if missing := next((name for name in engine.columns if name not in columns), None):
        raise ValueError(f"{missing!r} is no column of the table; take it out as one first")
    results = _results(engine, table, [columns[name] for name in engine.columns], threads)
    if isinstance(table, Mapping):
        return {**table, **{name: [row[name] for row in results] for name in engine.fields}}
    return _tables.beside(table, results)


def _results(engine: Engine, source: Any, columns: list[Any], threads: int) -> Any:
    """In the source's library; or as dicts, if it has none."""
    library = _tables.library_of(source)
    if library and (library != "pandas" or find_spec("pyarrow")):
        named = [(name, _tables.native(own)) for name, own in zip(engine.columns, columns, strict=True)]
        return _tables.like(source, engine.arrays(named, threads))
    if len(columns) == 1 and type(source) is list:
        try:
            return engine.many(source, threads)
        except TypeError:
            return engine.many([_tables.text(own) for own in source], threads)
    lists = [_tables.values(own) for own in columns]
    if len({len(own) for own in lists}) > 1:
        raise ValueError(f"the columns have {' and '.join(str(len(own)) for own in lists)} rows; give them as many")
    rows = engine.many([_tables.cell(value) for row in zip(*lists, strict=True) for value in row], threads)
    return _tables.like(source, rows).reindex(columns=engine.fields) if library else rows


def _of_expression(texts: Any, options: dict[str, Any]) -> Any:
    import polars

    target = options.pop("target", None)
    parts = [texts.alias("text"), *([target.alias("target")] if isinstance(target, polars.Expr) else [])]

    def score(rows: Any) -> Any:
        own = rows.struct.field("target") if len(parts) > 1 else target
        return analyze(rows.struct.field("text"), target=own, **options).to_struct()

    kind = score(polars.DataFrame(schema={"text": str, "target": str}).to_struct()).dtype
    scored = polars.struct(parts).map_batches(score, return_dtype=kind, is_elementwise=True)
    return scored.alias(options.get("prefix", "sentiment"))
