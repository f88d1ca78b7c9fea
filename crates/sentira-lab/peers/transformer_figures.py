"""Prints the figures of docs/transformers.md. It needs torch, transformers, onnx, onnxscript and onnxruntime."""

import argparse
import gzip
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoModelForSequenceClassification, AutoTokenizer

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
NLPTOWN = "nlptown/bert-base-multilingual-uncased-sentiment"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 32
RUNS = 3
AWKWARD = ["¡Qué CAFÉ tan 好吃! 😀 [SEP] </s>", " two  spaces\u00a0and\ttabs ", "x" * 120, "the food was not bad " * 30]
Row = dict[str, Any]


class Peer:
    """A model in Python, which reads a long text in the same windows."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForSequenceClassification.from_pretrained(name).eval()
        config = self.model.config
        self.room = config.max_position_embeddings - (4 if "roberta" in config.model_type else 2)

    def windows(self, ids: list[int]) -> list[list[int]]:
        inner, count = ids[1:-1], max(1, -(-(len(ids) - 2) // self.room))
        cuts = [window * len(inner) // count for window in range(count + 1)]
        return [[ids[0], *inner[cuts[window] : cuts[window + 1]], ids[-1]] for window in range(count)]

    @torch.inference_mode()
    def in_torch(self, batch: dict[str, Any]) -> Any:
        return self.model(**{name: torch.from_numpy(own) for name, own in batch.items()}).logits.float().numpy()

    def logits(self, texts: list[str], run: Callable[[dict[str, Any]], Any], size: int = BATCH) -> Any:
        """In batches of windows that are sorted by length."""
        rows = self.tokenizer(texts, verbose=False)["input_ids"]
        windows = sorted(
            ((own, row) for row, ids in enumerate(rows) for own in self.windows(ids)), key=lambda own: len(own[0])
        )
        parts: list[list[Any]] = [[] for _ in texts]
        for batch in (windows[start : start + size] for start in range(0, len(windows), size)):
            padded = self.tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, return_tensors="np")
            for (_, row), logits in zip(batch, run(dict(padded)), strict=True):
                parts[row].append(logits)
        return numpy.array([numpy.mean(own, axis=0) for own in parts])

    def in_onnx(self, folder: Path) -> Callable[[dict[str, Any]], Any]:
        """Exported, fused by ONNX Runtime's optimiser for transformers, and quantised."""
        example = dict(
            self.tokenizer(["one", "and another"], padding=True, return_token_type_ids=False, return_tensors="pt")
        )
        axes = {name: {0: "rows", 1: "tokens"} for name in example}
        paths = [str(folder / f"{step}.onnx") for step in range(3)]
        torch.onnx.export(
            self.model, tuple(example.values()), paths[0], input_names=list(example), dynamic_axes=axes, dynamo=False
        )
        optimize_model(paths[0], opt_level=0).save_model_to_file(paths[1])
        quantize_dynamic(paths[1], paths[2], extra_options={"DefaultTensorType": 1})
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(paths[2], options)
        return lambda batch: session.run(None, batch)[0]


class Figures:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.data, self.programs, self.split, self.folder = options.data, options.programs, options.split, folder
        self.student: Path | None = options.student

    def path(self, corpus: str, split: str = "") -> Path:
        return Path(self.data, "corpora", corpus, f"{split or self.split}.jsonl.gz")

    def rows(self, corpus: str, split: str = "") -> list[Row]:
        with gzip.open(self.path(corpus, split), "rt", encoding="utf-8") as file:
            return [json.loads(line) for line in file]

    def texts(self, corpus: str, count: int, split: str = "") -> list[str]:
        return [" ".join(row["text"].split()) for row in self.rows(corpus, split)[:count]]

    def write(self, lines: list[str]) -> Path:
        (self.folder / "texts.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return self.folder / "texts.txt"

    def run(self, *arguments: object, program: str = "sentira") -> str:
        return subprocess.check_output([self.programs / program, *map(str, arguments)], encoding="utf-8")

    def evaluate(self, corpus: str, *flags: object) -> Row:
        return dict(json.loads(self.run("evaluate", self.path(corpus), "--label=label", "--json", "-q", *flags)))

    def train(self, corpus: str, *flags: object) -> Path:
        self.run("train", self.path(corpus, "train"), "--text=text", "-q", "-o", self.folder / "model", *flags)
        return self.folder / "model"

    def agreement(self) -> None:
        print(
            "| Model | Texts | Largest difference in a logit, f32 | Mean difference, int8 | Accuracy, PyTorch | int8 |"
        )
        stars = [row for row in self.rows("en-sst5") if row["label"] != "neutral"][:1000]
        for name, rows in ((DISTILBERT, self.rows("en-sst2")), (NLPTOWN, stars)):
            others = [text for language in ("es", "fr", "ar") for text in self.texts(f"{language}-umsab", 20)]
            texts = [row["text"] for row in rows] + others + self.texts("en-imdb", 8, "test") + AWKWARD
            peer, command = Peer(name), ["logits", f"hf:{name}", self.write(texts)]
            theirs = peer.logits(texts, peer.in_torch, size=8)
            exact, quick = (
                numpy.array(json.loads(self.run(*command, *flags, program="sentira-lab"))) for flags in (["--f32"], [])
            )
            truth, half = numpy.array(["positive" in row["label"] for row in rows]), theirs.shape[1] // 2
            odds = [numpy.exp(own[: len(rows)]) for own in (theirs, quick)]
            right = [((own[:, -half:].sum(1) > own[:, :half].sum(1)) == truth).mean() for own in odds]
            differences = f"{abs(exact - theirs).max():.1e} | {abs(quick - theirs).mean():.3f}"
            print(f"| {name} | {len(texts)} | {differences} | {100 * right[0]:.2f} | {100 * right[1]:.2f} |")

    def speed(self) -> None:
        """Sentira's time is a whole process's, and the peers' leaves out loading. PyTorch reads a sample."""
        torch.set_num_threads(1)
        peer, half = Peer(DISTILBERT), Peer(DISTILBERT)
        onnx = peer.in_onnx(self.folder)
        half.model.to(torch.bfloat16)
        print("| Texts a second | Sentira int8 | ONNX Runtime int8 | one at a time | PyTorch f32 | bf16 |")
        for corpus, count in (("en-tweeteval-sentiment", 2000), ("en-yelp-10k", 256)):
            texts = self.texts(corpus, count, "train")
            command = ["analyze", self.write(texts), f"--model=hf:{DISTILBERT}", "--threads=1", "-q"]
            contenders: list[tuple[int, Callable[[], object]]] = [
                (count, partial(self.run, *command)),
                *((count, partial(peer.logits, texts, onnx, size)) for size in (BATCH, 1)),
                *((count // 16, partial(own.logits, texts[::16], own.in_torch, count // 256)) for own in (peer, half)),
            ]
            runs = [[read / seconds(own) for read, own in contenders] for _ in range(RUNS)]
            rates = [median(own) for own in zip(*runs, strict=True)]
            print(f"| {corpus} |", " | ".join(f"{own:.1f} ({rates[0] / own:.2f}×)" for own in rates), "|", flush=True)

    def encoder(self) -> None:
        print("| UMSAB | Default | With --encoder | And --from-scratch |")
        encoder = f"--encoder=hf:{MINILM}"
        for language in ("en", "es", "fr", "de", "it", "pt", "ar"):
            corpus = f"{language}-umsab"
            models = (self.train(corpus, "--label=label", *own) for own in ([], [encoder], [encoder, "--from-scratch"]))
            scores = (self.evaluate(corpus, "--model", own)["macro_f1"] for own in models)
            print(f"| {language} |", " | ".join(f"{100 * own:.1f}" for own in scores), "|", flush=True)

    def escalate(self) -> None:
        fast, slow = str(self.train("en-sst2", "--label=label")), f"hf:{DISTILBERT}"
        shares = [[], *([f"--escalate-share={share}"] for share in (0.1, 0.2, 0.5))]
        for flags in [[fast], *([fast, "--escalate", slow, *own] for own in shares), [slow]]:
            own = self.evaluate("en-sst2", "--model", *flags)
            print(
                f"| {flags[-1]} | {(own['escalated'] or 0) / own['rows']:.1%} | {100 * own['accuracy']:.1f} |",
                flush=True,
            )

    def teacher(self) -> None:
        student = self.student or self.train("en-yelp-10k", f"--teacher=hf:{NLPTOWN}")
        rows = [row for row in self.rows("en-yelp-10k") if row["rating"] != 3]
        for flags in ([], ["--model", student], [f"--model=hf:{NLPTOWN}"]):
            lines = self.run("analyze", self.write([" ".join(row["text"].split()) for row in rows]), "-q", *flags)
            scores = [json.loads(line)["sentiment_score"] or 0 for line in lines.rstrip("\n").split("\n")]
            right = sum(score * (row["rating"] - 3) > 0 for score, row in zip(scores, rows, strict=True))
            print(f"| {flags} | {len(rows)} | {100 * right / len(rows):.1f} |", flush=True)
        command = [
            "analyze",
            self.write(self.texts("en-yelp-10k", 8000, "train") * 8),
            "--threads=1",
            "-q",
            "-o",
            self.folder / "out.csv",
        ]
        runs = [[seconds(partial(self.run, *command, *own)) for own in ([], ["--model", student])] for _ in range(7)]
        print(f"The student has {median(own[0] / own[1] for own in runs):.0%} of the built-in model's speed.")

    def reference(self) -> None:
        """PyTorch's logits for the tiny models that the tests leave in target/tmp."""
        texts = ["The food was great", "", "I HATE it, the Room is not good!", *AWKWARD]
        peers = {folder.name: Peer(str(folder)) for folder in sorted(Path("target/tmp/tiny").iterdir())}
        logits = {name: own.logits(texts, own.in_torch).astype(float).round(6).tolist() for name, own in peers.items()}
        print(json.dumps({"texts": texts, **logits}))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["agreement", "speed", "encoder", "escalate", "teacher", "reference"])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--split", default="dev", help="choose on dev; test is for the record")
    parser.add_argument("--student", type=Path, help="one that has been taught already")
    parser.add_argument("--programs", type=Path, default=Path("target/release"))
    with tempfile.TemporaryDirectory() as scratch:
        chosen = parser.parse_args()
        getattr(Figures(chosen, Path(scratch)), chosen.table)()
