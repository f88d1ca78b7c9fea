"""The sources of the model's card, from the data folder's own records."""

import json
from pathlib import Path

# Those that are not in the data folder: name, credit, licence, terms.
OTHERS = [
    (
        "wordfreq",
        "Robyn Speer, wordfreq 3.1; drawn from Wikipedia, OpenSubtitles, ParaCrawl, the Leeds corpus, "
        "Google Books Ngrams and the freely available SUBTLEX lists of Marc Brysbaert et al.",
        "CC BY-SA 4.0",
        "open",
    ),
    ("OpenCC", "Carbo Kuo and contributors; Traditional to Simplified characters", "Apache-2.0", "open"),
    ("Unicode Character Database", "Unicode, Inc.; character folding and classes", "Unicode-3.0", "open"),
    ("written", "The Sentira project; model-written, model-labelled templates", "MIT OR Apache-2.0", "open"),
]
FIELDS = ("name", "credit", "licence", "terms")


def credits_for(data: Path, used: set[str], encoder: str) -> list[dict[str, str]]:
    metas = (json.loads(path.read_text(encoding="utf-8")) for path in sorted(data.glob("*/*/meta.json")))
    listed = [{field: meta[field] for field in FIELDS} for meta in metas if meta["name"] in used]
    teacher = (encoder, "Reimers and Gurevych, EMNLP 2020; fine-tuned as the teacher", "Apache-2.0", "open")
    credits = listed + [dict(zip(FIELDS, other, strict=True)) for other in (teacher, *OTHERS)]
    if missing := used - {credit["name"] for credit in credits}:
        raise SystemExit(f"no meta.json under {data} credits {', '.join(sorted(missing))}")
    return credits
