"""`parse` and `normalize`."""

import json
from typing import Any, NamedTuple, overload

from . import _tables
from ._running import folder, read


class Word(NamedTuple):
    """A line of CoNLL-U. `id` counts from 1, and the root's `head` is 0."""

    id: int
    form: str
    lemma: str
    upos: str
    feats: dict[str, str]
    head: int
    deprel: str


class Sentence(NamedTuple):
    text: str
    words: list[Word]
    conllu: str


def _written(command: str, texts: Any, name: str, options: dict[str, object]) -> tuple[int, str]:
    """How many texts there are, and the file that a command makes of them."""
    if _tables.is_table(texts):
        raise TypeError(f"{command} takes a text, a list or a column, and no table")
    cells = [_tables.text(own) for own in ([texts] if _tables.is_one(texts) else _tables.values(texts))]
    with folder() as own:
        output = own.path(name)
        own.run(command, {"text": cells}, output=output, **options)
        return len(cells), read(output).decode()


@overload
def parse(texts: str | None, /, **options: object) -> list[Sentence]: ...
@overload
def parse(texts: object, /, **options: object) -> Any: ...
def parse(texts: Any, /, **options: object) -> Any:
    """A text's sentences, or a list of those for several, as `sentira parse` finds them."""
    count, conllu = _written("parse", texts, "parsed.conllu", options)
    parsed: list[list[Sentence]] = [[] for _ in range(count)]
    for block in filter(None, conllu.split("\n\n")):
        lines = block.split("\n")
        notes = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# "))
        words = [_word(cells) for cells in (line.split("\t") for line in lines) if cells[0].isdigit()]
        parsed[int(notes["sent_id"].partition("-")[0]) - 1].append(Sentence(notes["text"], words, block + "\n\n"))
    return parsed[0] if _tables.is_one(texts) else parsed


def _word(cells: list[str]) -> Word:
    number, form, lemma, tag, _, features, head, relation, *_ = cells
    pairs = dict(pair.split("=", 1) for pair in features.split("|") if pair != "_")
    return Word(int(number), form, lemma, tag, pairs, int(head), relation)


@overload
def normalize(texts: str, /, **options: object) -> str: ...
@overload
def normalize(texts: object, /, **options: object) -> Any: ...
def normalize(texts: Any, /, **options: object) -> Any:
    """A text, a list or a column with its spelling mended, as by `sentira normalize`.

    With `explain=True`, each text gives a dict that has its changes too.
    """
    _, lines = _written("normalize", texts, "normal.jsonl", options)
    rows = [json.loads(line) for line in lines.split("\n") if line]
    if not options.get("explain"):
        rows = [None if row["text"] is None else row["normalized"] for row in rows]
    if _tables.is_one(texts):
        return rows[0]
    return rows if options.get("explain") else _tables.column_like(texts, rows)
