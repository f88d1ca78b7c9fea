"""Finds the words of a text that a sentiment is, or may be, towards."""

import json
import random
import re
import subprocess
from collections.abc import Callable
from dataclasses import replace

from .corpora import Record
from .rows import CLASSES, Row, Span, one_hot
from .written import LANGUAGES, Grammar

MARK = re.compile(r"\[([-0+])([^\]]*)\]")
ASPECT_WORDS = {
    "food": "food|meal|dishes",
    "service": "service|staff|server|waiter|waitress",
    "ambiance": "ambiance|ambience|atmosphere|decor",
    "noise": "noise level|noise",
}
# A longer text's label says little of any one noun.
LONGEST_WHOLE = {"en": 45, "zh": 14}
TARGETS_A_TEXT = 3


def found(pattern: str, text: str, label: str) -> list[Span]:
    match = re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
    label = label.removeprefix("very_")
    return [(*match.span(), one_hot(label))] if match and label in CLASSES else []


def aspects(record: Record) -> list[Span]:
    labels = record.get("aspects", {})
    return [span for name, label in labels.items() for span in found(ASPECT_WORDS[name], record["text"], label)]


READERS: dict[str, Callable[[Record], list[Span]]] = {
    "marked": lambda record: [(record["start"], record["end"], one_hot(record["label"]))],
    "entity": lambda record: found(re.escape(record["entity"]), record["text"], record["label"]),
    "aspects": aspects,
}


def candidates(sentence: list[list[str]]) -> list[list[str]]:
    """The forms of each noun with its compounds, and of each adjective that is a predicate."""
    phrases = []
    for index, (_, form, _, tag, _, _, _, relation, *_) in enumerate(sentence):
        is_predicate = any(word[6] == str(index + 1) and word[7] == "nsubj" for word in sentence)
        if tag in ("NOUN", "PROPN") and relation not in ("compound", "flat"):
            start = index
            while start and sentence[start - 1][7] == "compound":
                start -= 1
            phrases.append([word[1] for word in sentence[start : index + 1]])
        elif is_predicate and (tag == "ADJ" or len(form) == 1):
            phrases.append([form])
    return phrases


def with_candidates(rows: list[Row], sentira: str) -> list[Row]:
    """Marks a few phrases of each text with the row's label, or with none. `sentira` is the program."""
    rng, marked = random.Random(0), []
    for language in LANGUAGES:
        own = [row for row in rows if row.language == language]
        lines = "".join(json.dumps({"text": row.text}) + "\n" for row in own)
        command = [sentira, "parse", "--quiet", "--format", "jsonl", "--lang", language]
        parsed = subprocess.run(command, input=lines, text=True, capture_output=True, check=bool(own)).stdout
        for row, document in zip(own, parsed.split("# newdoc")[1:], strict=True):
            spans, done = [], 0
            for block in document.split("\n\n"):
                words = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
                for forms in candidates(words):
                    if match := re.compile(r"\s*".join(map(re.escape, forms))).search(row.text, done):
                        spans.append((*match.span(), row.target or []))
                        done = match.end()
            marked.append(replace(row, target=None, spans=rng.sample(spans, min(len(spans), TARGETS_A_TEXT))))
    return marked


def written_targets(per_template: int) -> list[Row]:
    rng, rows = random.Random(per_template), []
    for language in LANGUAGES:
        grammar = Grammar(language, "targets")
        templates = [template for label, template, _ in grammar.templates if label == "T"]
        count = per_template * (2 if language in ("en", "zh") else 1)
        for marked in sorted({grammar.expand(template, rng) for template in templates for _ in range(count)}):
            spans = []
            while match := MARK.search(marked):
                marked = marked[: match.start()] + match[2] + marked[match.end() :]
                spans.append((match.start(), match.start() + len(match[2]), one_hot(CLASSES["-0+".index(match[1])])))
            rows.append(Row(marked[:1].upper() + marked[1:], language, "written", spans=spans))
    return rows
