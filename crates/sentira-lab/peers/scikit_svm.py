"""The `svm` recipe in scikit-learn, from a JSON Lines file to a saved model, for timing."""

import json
import pickle
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def main(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), LinearSVC())
    model.fit([row["text"] for row in rows], [row["label"] for row in rows])
    target.write_bytes(pickle.dumps(model))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
