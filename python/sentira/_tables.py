"""Takes pandas, Polars and Arrow data apart, and puts results together. It imports none of them unasked."""

import json
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from itertools import islice
from typing import Any

from ._native import Arrays

HEAD_ROWS = 100
PANDAS_BLANKS = ("NAType", "NaTType")


def library_of(value: object) -> str | None:
    """`pandas`, `polars` or `pyarrow`, if it is one of their objects."""
    modules = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((module for module in modules if module in ("pandas", "polars", "pyarrow")), None)


def is_table(value: object) -> bool:
    return isinstance(value, Mapping) or (library_of(value) is not None and len(getattr(value, "shape", ())) == 2)


def _is_several(value: object) -> bool:
    return isinstance(value, list | tuple | set | dict) or int(getattr(value, "ndim", 0)) > 0


def cell(value: Any) -> str | None:
    """A value as a file would hold it."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if _is_several(value):
        listed = value if isinstance(value, dict) else list(value.tolist() if hasattr(value, "tolist") else value)
        return json.dumps(listed, ensure_ascii=False, default=str)
    return None if type(value).__name__ in PANDAS_BLANKS or value != value else str(value)


def text(value: Any) -> str | None:
    """The same for what must be one text."""
    if _is_several(value):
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
    library = library_of(table)
    if isinstance(table, Mapping) or (library == "pandas" and is_table(table)):
        return {str(name): own if library_of(own) else values(own) for name, own in table.items()}
    if library == "polars" and is_table(table):
        return dict(table.to_dict())
    if isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table):
        names = {name: None for row in table for name in row}
        return {str(name): [row.get(name) for row in table] for name in names}
    if hasattr(table, "__arrow_c_stream__") and (is_table(table) or library is None):
        import pyarrow

        table = pyarrow.table(table)
        return dict(zip(table.column_names, table.columns, strict=True))
    raise TypeError(f"a {type(table).__name__} is no table; give a data frame, a dict of columns or a list of dicts")


def native(column: Any) -> object:
    """A column as an Arrow stream where it can be one, and otherwise as a list of strings."""
    library = library_of(column)
    # Polars gives those two types in ways of its own.
    if library == "polars" and str(column.dtype) not in ("Null", "Object"):
        return column.to_frame()
    if library in ("pandas", "pyarrow") and find_spec("pyarrow"):
        import pyarrow

        try:
            return pyarrow.table({"cells": column if library == "pyarrow" else pyarrow.array(column, from_pandas=True)})
        except (pyarrow.ArrowException, UnicodeError, OverflowError):
            # A pandas column may mix strings with numbers.
            pass
    return [cell(value) for value in values(column)]


def head(column: Any) -> list[str | None]:
    """Enough of a column to tell whether it is the text."""
    first = values(getattr(column, "iloc", column)[:HEAD_ROWS]) if library_of(column) else islice(column, HEAD_ROWS)
    return [value.decode(errors="replace") if isinstance(value, bytes) else cell(value) for value in first]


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
    import pyarrow

    table = pyarrow.table(table)
    for field, column in zip(results.schema, results.columns, strict=True):
        table = table.append_column(field, column)
    return table
