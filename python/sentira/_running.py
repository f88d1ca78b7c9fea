"""Runs the command line's commands in this process, with keywords for options and objects for files."""

import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from . import _native, _tables

# The options that name files, with the ending of one that is made from an object.
ENDINGS = {
    "model": "sentira",
    "escalate": "sentira",
    "teacher": "sentira",
    "lexicon": "json",
    "rules": "rules",
    "categories": "tsv",
    "topics": "txt",
    "recipe": "toml",
    "parser": "parser",
    "normalizer": "normalizer",
}
# A list of these is the option given again; of any other, its items with commas.
REPEATED = ("lexicon", "categories", "recipe", "text")


class File:
    """A file's contents, to give wherever its path could be."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it. An existing file is replaced only by a whole new one."""
        target = os.path.realpath(path)
        partial = os.path.join(os.path.dirname(target), f".sentira-{os.urandom(6).hex()}.partial")
        try:
            with open(partial, "xb") as file:
                if os.path.exists(target):
                    os.chmod(partial, os.stat(target).st_mode)
                file.write(self._data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(partial, target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        finally:
            if os.path.exists(partial):
                os.remove(partial)


def read(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def plain(value: Any) -> Any:
    """An option's value in Python's own types."""
    if _tables.library_of(value) == "pandas" and hasattr(value, "to_dict") and value.dtype.kind in "fi":
        return value.to_dict()
    return (
        sorted(value) if isinstance(value, set | frozenset) else value.tolist() if hasattr(value, "tolist") else value
    )


def _as_file(option: str, value: object) -> File | None:
    """The file that an object stands for; `None` for a path or a name."""
    if isinstance(value, File):
        # Results name the model that answered, so two must differ.
        is_second = option == "escalate" and value._name == "model.sentira"
        return File(value._data, "escalate.sentira") if is_second else value
    if isinstance(value, Mapping) and option in ("lexicon", "model"):
        return File(json.dumps({term: float(score) for term, score in value.items()}).encode(), "lexicon.json")
    if isinstance(value, Mapping) and option in ("topics", "categories"):
        if odd := next((name for name in value if name.startswith("#") or set(name) & set(":=,;|\t\n")), None):
            raise ValueError(f"{odd!r} cannot name one of the {option}; leave out its marks")
        pairs = [(name, word) for name, own in value.items() for word in ([own] if isinstance(own, str) else own)]
        lines = [f"{name}: {word}" for name, word in pairs] + list(value)
        if option == "categories":
            lines = ["word\tcategory"] + [f"{word}\t{name}" for name, word in pairs]
        value = "\n".join(lines) + "\n"
    if isinstance(value, list | tuple) and option == "topics":
        value = "\n".join(value) + "\n"
    is_text = isinstance(value, str) and ("\n" in value or (option == "rules" and ": " in value))
    return File(str(value).encode(), f"{option}.{ENDINGS[option]}") if is_text and option in ENDINGS else None


class Folder:
    """A private folder for the files of one command, made only if there are any."""

    def __init__(self) -> None:
        self.root: str | None = None
        self.count = 0

    def path(self, name: str) -> str:
        import tempfile

        self.root = self.root or tempfile.mkdtemp(prefix="sentira-")
        self.count += 1
        # Each has a folder, so that it keeps its name.
        os.mkdir(own := os.path.join(self.root, str(self.count)))
        return os.path.join(own, name)

    def put(self, file: File) -> str:
        path = self.path(file._name)
        with open(path, "xb") as out:
            out.write(file._data)
        return path

    def arguments(self, options: Mapping[str, object]) -> list[str]:
        arguments = []
        for option, given in ((name, plain(own)) for name, own in options.items()):
            flag = "--" + option.replace("_", "-")
            is_list = isinstance(given, list | tuple)
            for value in _tables.values(given) if is_list and option in REPEATED else [given]:
                if value is True:
                    arguments.append(flag)
                elif isinstance(value, dict | list | tuple) and not value:
                    continue
                elif file := _as_file(option, value):
                    arguments.append(f"{flag}={self.put(file)}")
                elif isinstance(value, list | tuple):
                    arguments.append(flag + "=" + ("-" if option == "scale" else ",").join(map(str, value)))
                elif value is not None and value is not False:
                    arguments.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
        return arguments

    def run(self, command: str, data: Any, **options: object) -> str:
        """Returns what the command prints. `data` is a table, a path, a list of paths, or `None`."""
        paths = [] if data is None else data if isinstance(data, list | tuple) else [data]
        is_paths = data is None or (bool(paths) and all(isinstance(own, str | os.PathLike) for own in paths))
        columns = {} if is_paths else _tables.columns(data)
        arguments = command.split() + self.arguments(options)
        if is_paths:
            results, notes = _native.run([*arguments, "--", *map(os.fspath, paths)], None)
        else:
            results, notes = _native.run(arguments, [(name, _tables.native(own)) for name, own in columns.items()])
        warn_of(notes)
        return results


@contextmanager
def folder() -> Iterator[Folder]:
    own = Folder()
    try:
        yield own
    except ValueError as error:
        # The user never saw the folder, and it is about to go.
        message = (
            re.sub(re.escape(own.root) + r"[/\\]\d+[/\\](\w+)[.\w]*", r"the \1", str(error)) if own.root else str(error)
        )
        raise (TypeError if message.startswith("unexpected argument") else ValueError)(message) from None
    finally:
        if own.root:
            import shutil

            shutil.rmtree(own.root, ignore_errors=True)


def warn_of(notes: str) -> None:
    for note in notes.splitlines():
        if note.lstrip().startswith(("warning:", "skipped:", "left out:")):
            warnings.warn(note.strip().removeprefix("warning: "), stacklevel=4)
