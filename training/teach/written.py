"""Expands the templates in the written folder; its README gives their syntax."""

import random
import re
from itertools import product
from pathlib import Path

from .rows import Row

FOLDER = Path(__file__).parent.parent / "written"
LANGUAGES = ("en", "es", "fr", "ru", "zh")
# Class probabilities and strength.
LABELS: dict[str, tuple[list[float], float | None]] = {
    "--": ([0.98, 0.01, 0.01], 0.9),
    "-": ([0.94, 0.05, 0.01], 0.2),
    "0-": ([0.55, 0.40, 0.05], 0.05),
    "0": ([0.03, 0.94, 0.03], None),
    "0+": ([0.08, 0.37, 0.55], 0.05),
    "+": ([0.01, 0.05, 0.94], 0.2),
    "++": ([0.01, 0.01, 0.98], 0.9),
}
SLOT = re.compile(r"<([a-z]+)>")
SLOT_SEPARATOR = re.compile(r" \|( |$)")
INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")


class Grammar:
    def __init__(self, language: str, *subfolders: str) -> None:
        self.slots: dict[str, str] = {}
        # A label, a template, and how many times over to draw it.
        self.templates: list[tuple[str, str, int]] = []
        # Each common template stands for a whole family of sentences.
        for folder, (name, share) in product(("", *subfolders), (("common", 4), (language, 1))):
            for line in filter(None, (FOLDER / folder / f"{name}.txt").read_text(encoding="utf-8").splitlines()):
                head, rest = line.split(" ", 1)
                if not rest.startswith("="):
                    self.templates.append((head, rest, share))
                else:
                    self.slots[head] = "{" + SLOT_SEPARATOR.sub("|", rest.removeprefix("=")).strip() + "}"

    def expand(self, template: str, rng: random.Random) -> str:
        gender = rng.randrange(2)

        def choose(match: re.Match[str]) -> str:
            forms = rng.choice(match[1].split("|")).split("~")
            return forms[gender % len(forms)]

        def resolve(text: str) -> str:
            while INNERMOST_CHOICE.search(text):
                text = INNERMOST_CHOICE.sub(choose, text)
            return SLOT.sub(lambda slot: resolve(self.slots[slot[1]]), text)

        text = " ".join(resolve(template).replace("␣", " ").split())
        return text[:1].upper() + text[1:]


def written_rows(per_template: int) -> list[Row]:
    rng = random.Random(per_template)
    rows = []
    for language in LANGUAGES:
        grammar = Grammar(language)
        for label, template, share in grammar.templates:
            texts = sorted({grammar.expand(template, rng) for _ in range(per_template * share)})
            rows += [Row(text, language, "written", *LABELS[label]) for text in texts]
    return rows
