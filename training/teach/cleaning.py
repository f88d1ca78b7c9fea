"""Removes the corpora's masks and tokenisation, and finds texts that must not be trained on."""

import html
import re
import unicodedata
from pathlib import Path

from .rows import read_json_lines

CASES = Path(__file__).parents[2] / "crates/sentira-lab/behaviour"
MASKS = re.compile(r"\bRT @\w+:?|(//)?@\w+:?|\bhttps?\S*|<br ?/?>|\b(USER|URL|HASHTAG)\b|\[(NAME|RELIGION)\]")
DETACHED = re.compile(r" (?=n't\b|'(s|m|d|re|ve|ll)\b|[,.!?;](\s|$))")
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])(?![。！？”])|\n+")
NOT_A_LETTER = re.compile(r"[\W_]+")


def clean(text: str) -> str:
    text = MASKS.sub(" ", html.unescape(text)).replace("_num", "2")
    text = text.replace("-LRB- ", "(").replace(" -RRB-", ")")
    return DETACHED.sub("", " ".join(text.split()))


def sentences(text: str) -> list[str]:
    return [part for part in SENTENCE_END.split(text) if part]


def normal_form(text: str) -> str:
    """What two copies of a text share, whatever their case, punctuation, handles and links."""
    folded = unicodedata.normalize("NFKC", clean(text)).casefold()
    return NOT_A_LETTER.sub("", folded) or folded


def held_out_forms(data: Path) -> set[str]:
    """The normal forms of every dev and test text, and of the behaviour cases: ours, and those beside the data."""
    files = [*data.glob("corpora/*/dev.jsonl.gz"), *data.glob("corpora/*/test.jsonl.gz")]
    files += data.resolve().parent.glob("behaviour.jsonl")
    lines = [line for file in CASES.glob("??.txt") for line in file.read_text(encoding="utf-8").splitlines()]
    cases = {normal_form(text) for line in lines if line[0] != "#" for text in line.split(" ", 1)[1].split(" | ")}
    return cases | {
        normal_form(record[field])
        for file in files
        for record in read_json_lines(file)
        for field in ("text", "same_as", "above")
        if field in record
    }
