"""Prints the seconds that spaCy's small English pipeline takes to parse a file's lines, and their words."""

import sys
import time
from pathlib import Path

import spacy

pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
started = time.perf_counter()
words = sum(len(document) for document in pipeline.pipe(lines))
print(time.perf_counter() - started, words)
