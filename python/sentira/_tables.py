"""Takes pandas, Polars and Arrow data apart, and puts results together. It imports none of them unasked."""

import json
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from ._native import Arrays

HEAD_ROWS = 100
# Polars and pandas give these to Arrow in ways of their own.
ODD_TYPES = ("Null", "Object", "Int128", "period[", "interval[")
PANDAS_BLANKS = ("NAType", "NaTType")


def library_of(value: object) -> str | None:
    """`pandas`, `polars` or `pyarrow`, if it is one of their objects."""
    modules = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((module for module in modules if module in ("pandas", "polars", "pyarrow")), None)


def is_table(value: object) -> bool:
    if isinstance(value, Mapping) or (library_of(value) and len(getattr(value, "shape", ())) == 2):
        return True
    # Such as a reader of batches, or a DuckDB relation.
    return hasattr(value, "__arrow_c_stream__") and (not library_of(value) or not hasattr(value, "__len__"))


def is_one(value: object) -> bool:
    """Whether it is a lone text, or stands for a missing one."""
    return (
        isinstance(value, str | bytes | bytearray) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )


def collected(data: Any) -> Any:
    """A table that can be read more than once."""
    if library_of(data) == "polars" and hasattr(data, "collect"):
        return data.collect()
    if is_table(data) and not isinstance(data, Mapping) and library_of(data) not in ("pandas", "polars"):
        import pyarrow

        return pyarrow.table(data)
    return data


def _is_several(value: object) -> bool:
    return isinstance(value, list | tuple | set | dict) or int(getattr(value, "ndim", 0)) > 0


def cell(value: Any) -> str | None:
    """A value as a file would hold it."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode()
    if _is_several(value):
        listed = value if isinstance(value, dict) else list(value.tolist() if hasattr(value, "tolist") else value)
        return json.dumps(listed, ensure_ascii=False, default=str, skipkeys=True)
    return None if type(value).__name__ in PANDAS_BLANKS or value != value else str(value)


def text(value: Any) -> str | None:
    """The same for what must be one text."""
    if not is_one(value) or type(value) is object:
        raise TypeError(f"a text cannot be a {type(value).__name__}; give strings, or a table with `text`")
    return cell(value)


def values(column: Any) -> list[Any]:
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    if isinstance(column, str | bytes | Mapping) or not isinstance(column, Iterable):
        raise TypeError(f"a {type(column).__name__} is no column; give a list, or a pandas, Polars or Arrow column")
    return list(column)


def columns(table: Any) -> dict[str, Any]:
    """Those of a data frame, a dict of columns, a list of dicts, or anything with an Arrow stream."""
    table = collected(table)
    if isinstance(table, list | tuple) and table and all(isinstance(row, Mapping) for row in table):
        table = {name: [row.get(name) for row in table] for name in {name: None for row in table for name in row}}
    if not is_table(table):
        raise TypeError(
            f"this {type(table).__name__} is no table; give a data frame, a dict of columns or a list of dicts"
        )
    match library_of(table):
        case "polars":
            pairs = table.to_dict().items()
        case "pyarrow":
            pairs = zip(table.column_names, table.columns, strict=True)
        case _:
            pairs = table.items()
    named: dict[str, Any] = {}
    for name, column in pairs:
        if str(name) in named:
            raise ValueError(f"the table has two columns called {name!r}; rename one")
        named[str(name)] = column if library_of(column) else values(column)
    return named


def native(column: Any) -> object:
    """A column as an Arrow stream where it can be one, and otherwise as a list of strings."""
    library = library_of(column)
    kind = getattr(column, "dtype", None)
    kind = getattr(getattr(kind, "categories", None), "dtype", kind)
    is_odd = any(name in str(kind) for name in ODD_TYPES)
    if library == "polars" and not is_odd:
        return column.to_frame()
    if library in ("pandas", "pyarrow") and not is_odd and find_spec("pyarrow"):
        import pyarrow

        try:
            return pyarrow.table({"cells": column if library == "pyarrow" else pyarrow.array(column, from_pandas=True)})
        except (pyarrow.ArrowException, UnicodeError, OverflowError):
            # A pandas column may mix strings with numbers.
            pass
    return [cell(value) for value in values(column)]


def first(column: Any) -> list[Any]:
    """Enough of a column to tell whether it is the text."""
    return values(getattr(column, "iloc", column)[:HEAD_ROWS])


def head(column: Any) -> list[str | None]:
    return [value.decode(errors="replace") if isinstance(value, bytes) else cell(value) for value in first(column)]


def like(source: Any, results: Arrays | list[dict[str, Any]]) -> Any:
    """Results as a table of the source's library."""
    if library_of(source) == "polars":
        import polars

        return polars.DataFrame(results)
    if isinstance(results, list):
        import pandas

        return pandas.DataFrame(results, index=_index(source))
    import pyarrow

    table = pyarrow.table(results)
    if library_of(source) == "pyarrow":
        return table
    import pandas

    frame = table.to_pandas(types_mapper=lambda kind: pandas.ArrowDtype(kind) if kind.num_fields else None)
    frame.index = _index(source)
    return frame


def _index(source: Any) -> Any:
    """A pandas Index is its own."""
    return getattr(source, "index", source)


def column_like(source: Any, cells: list[str | None]) -> Any:
    """Strings as a column of the source's library, or as they are."""
    match library_of(source):
        case "pandas":
            import pandas

            return pandas.Series(cells, index=_index(source), name=source.name)
        case "polars":
            return type(source)(source.name, cells, strict=False).cast(str)
        case "pyarrow":
            import pyarrow

            return pyarrow.array(cells, pyarrow.large_string())
    return cells


def beside(table: Any, results: Any) -> Any:
    """A table's columns, and then those of its results."""
    match library_of(table):
        case "pandas":
            return table.assign(**{name: column.array for name, column in results.items()})
        case "polars":
            return table.hstack(results)
    for field, column in zip(results.schema, results.columns, strict=True):
        table = table.append_column(field, column)
    return table
