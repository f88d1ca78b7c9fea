"""Times every command on one row, on a usual file and on ten times that, in each language.

Usage: every_command.py SENTIRA DATA_FOLDER
"""

import csv
import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

USUAL = 2000
SIZES = (1, USUAL, 10 * USUAL)
CORPORA = {
    "en": ["en-airline-tweets", "en-financial-phrasebank", "en-twitter-emoticons"],
    "es": ["es-tass-general", "es-intertass", "es-cuba-tourism"],
    "fr": ["fr-deft2017", "fr-sentiment140-mt"],
    "ru": ["ru-rusentiment"],
    "zh": ["zh-peng-aspects", "zh-douban-movies", "zh-waimai"],
}
LABELS = {"P": "positive", "P+": "positive", "N": "negative", "N+": "negative"}
MARKERS = {"positive": ":)", "negative": ":("}
# Those that learn cannot do so from one row.
COMMANDS = [
    *(f"analyze rows.csv -o out.csv {flags}" for flags in ("", "--explain", "--sentences", "--emotions", "--aspects")),
    "analyze rows.csv -o out.csv --target target",
    "analyze rows.csv -o out.csv --rules rules.rules",
    *(f"analyze rows.csv -o out.{ending}" for ending in ("jsonl", "parquet", "xlsx")),
    "report rows.csv --date date --group entity -o out.html",
    "evaluate rows.csv --label label",
    "parse rows.csv -o out.conllu",
    "normalize rows.csv --normalizer en -o out.csv",
    "corpus label rows.csv --text marked -o out.csv",
    "corpus compare rows.csv",
    "lexicon build rows.csv -o lexicon.tsv",
    "lexicon extract rows.csv -o out.tsv",
    "lexicon merge lexicon.tsv -o out.tsv",
    "analyze rows.csv -o out.csv --lexicon lexicon.tsv",
    "train rows.csv --label label -o model",
    "analyze rows.csv -o out.csv --model model",
    "train rows.csv --teacher model -o student",
    "evaluate rows.csv --label label --folds 5",
    "audit rows.csv --label label --entity entity",
    "train-normalizer rows.csv -o normalizer",
]


def table(data: Path, corpora: list[str]) -> list[dict[str, str]]:
    rng, rows = random.Random(0), []
    for name in corpora:
        with gzip.open(data / "corpora" / name / "train.jsonl.gz", "rt", encoding="utf-8") as file:
            rows += [json.loads(line) for line in file]
    labelled = [(row["text"], LABELS.get(row["label"], row["label"])) for row in rng.sample(rows, len(rows))]
    return [
        {
            "text": text,
            "label": label if label in MARKERS else "neutral",
            "marked": f"{text} {MARKERS.get(label, '')}",
            "target": max(text.split() or [""], key=len),
            "entity": f"shop {rng.randrange(40)}",
            "date": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        }
        for text, label in labelled
    ]


def seconds(program: Path, command: str, folder: Path) -> float | None:
    """Of processor time, on one thread. `None` if it refuses the file."""
    words = command.split()
    flags = [] if "merge" in words else ["--threads=1", *([] if "--text" in words else ["--text=text"])]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run([program, *words, "-q", *flags], cwd=folder, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return None if run.returncode else after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(program: str, data: str) -> None:
    times: dict[str, list[str]] = {command: [] for command in COMMANDS}
    for corpora in CORPORA.values():
        rows, own = table(Path(data), corpora), []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as name:
                Path(name, "rules.rules").write_text("negative: money ..3 back\n", encoding="utf-8")
                with open(Path(name, "rows.csv"), "w", encoding="utf-8", newline="") as file:
                    writer = csv.DictWriter(file, list(rows[0]))
                    writer.writeheader()
                    writer.writerows(rows[:size])
                own.append([seconds(Path(program).resolve(), command, Path(name)) for command in COMMANDS])
        for command, figures in zip(COMMANDS, zip(*own, strict=True), strict=True):
            times[command].append(" / ".join("–" if one is None else f"{1000 * one:,.0f}" for one in figures))
    print(f"| Milliseconds for {' / '.join(f'{size:,}' for size in SIZES)} rows | {' | '.join(CORPORA)} |")
    print("|---|" + "--:|" * len(CORPORA))
    for command, cells in times.items():
        print(f"| `{command.replace(' rows.csv', '').replace(' -o out.csv', '').strip()}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
