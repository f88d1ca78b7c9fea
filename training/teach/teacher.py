"""The teachers: a multilingual sentence encoder with a head for sentiment, or for emotions and targets."""

import random
import sys
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from .emotions import EMOTIONS
from .rows import CLASSES, Row, read_rows, write_rows

MAX_TOKENS = 64
# The lowest layers hold spelling rather than feeling; freezing them saves a quarter of the time.
FROZEN_LAYERS = 4
SHARD_ROWS = 10_000
# Six blocks of the student's width.
VECTOR_WIDTH = 192
# Without these instructions, bfloat16 is many times slower than float32.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Teacher(nn.Module):
    """Gives three class logits and the logit of a strong feeling."""

    ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
    OUTPUTS = 4
    RATE = 4e-5

    def __init__(self, checkpoint: Path | None = None) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(self.ENCODER)
        self.encoder = AutoModel.from_pretrained(
            self.ENCODER, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.head = nn.Linear(self.encoder.config.hidden_size, self.OUTPUTS)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        if checkpoint:
            self.load_state_dict(torch.load(checkpoint), strict=False)
            # From here on it only reads, which takes less precision.
            if HAS_BFLOAT16:
                self.encoder.to(torch.bfloat16)
            else:
                quantize_dynamic(self.encoder, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)

    def learn(self, build: Path) -> None:
        self.fine_tune(read_rows(build / "first.jsonl"), rate=self.RATE)
        self.fine_tune(read_rows(build / "second.jsonl"), rate=self.RATE / 2)
        learnt = {name: value for name, value in self.named_parameters() if value.requires_grad}
        torch.save(learnt, build / "teacher.pt")

    def batches(self, texts: list[str], tokens: int) -> Iterator[tuple[list[int], Tensor]]:
        """Groups texts of one length, so that nothing is padded. Yields their positions and ids."""
        ids = self.tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        by_length: dict[int, list[int]] = {}
        for position, row in enumerate(ids):
            by_length.setdefault(len(row), []).append(position)
        for length, positions in by_length.items():
            size = tokens // length
            for start in range(0, len(positions), size):
                group = positions[start : start + size]
                yield group, torch.tensor([ids[position] for position in group])

    def states(self, ids: Tensor) -> Tensor:
        states: Tensor = self.encoder(input_ids=ids).last_hidden_state
        return states

    def loss(self, states: Tensor, rows: list[Row]) -> Tensor:
        return summed_loss(self.head(states.mean(1)), rows)

    def fine_tune(self, rows: list[Row], rate: float) -> None:
        """One pass, with a short warm-up and a linear decay."""
        rows = random.Random(0).sample(rows, len(rows))
        batches = list(self.batches([row.text for row in rows], tokens=900))
        random.Random(1).shuffle(batches)
        body = [value for value in self.encoder.parameters() if value.requires_grad]
        groups = [{"params": body, "lr": rate}, {"params": list(self.head.parameters()), "lr": rate * 30}]
        optimiser = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 50, 1 - step / len(batches))
        )
        started, recent = time.monotonic(), 0.0
        for step, (positions, ids) in enumerate(batches, 1):
            with torch.autocast("cpu", enabled=HAS_BFLOAT16):
                states = self.states(ids)
            loss = self.loss(states.float(), [rows[position] for position in positions])
            # Batches of short texts hold more rows; the root keeps them from ruling the steps.
            torch.autograd.backward(loss / (32 * len(positions)) ** 0.5)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            recent += loss.item() / len(positions) / 25
            if step % 25 == 0:
                elapsed = time.monotonic() - started
                print(f"step {step}/{len(batches)}: loss {recent:.3f}, {elapsed:.0f} s", file=sys.stderr)
                recent = 0.0

    @torch.inference_mode()
    def read(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        """Each text's pooled state and its logits."""
        states = torch.empty(len(texts), self.head.in_features)
        for positions, ids in self.batches(texts, tokens=1024):
            states[positions] = self.states(ids).float().mean(1)
        return states, self.head(states)

    def label(self, rows: list[Row]) -> list[Row]:
        _, logits = self.read([row.text for row in rows])
        targets = logits[:, :3].softmax(1).double().round(decimals=4).tolist()
        strengths = logits[:, 3].sigmoid().double().round(decimals=4).tolist()
        return [
            Row(row.text, row.language, row.source, target, strength)
            for row, target, strength in zip(rows, targets, strengths, strict=True)
        ]


class FacetTeacher(Teacher):
    """Gives each emotion's logit from a whole text's states, and three class logits from a span's."""

    ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    OUTPUTS = len(EMOTIONS) + len(CLASSES)
    RATE = 1.2e-4

    def logits(self, states: Tensor, rows: list[Row]) -> tuple[Tensor, list[Tensor]]:
        """Those of the emotions; and for each row, those of its spans."""
        logits = self.head(states)
        encoded = self.tokenizer(
            [row.text for row in rows], truncation=True, max_length=MAX_TOKENS, return_offsets_mapping=True
        )
        spans = []
        for own, offsets, row in zip(logits, torch.tensor(encoded["offset_mapping"]), rows, strict=True):
            places = torch.tensor([span[:2] for span in row.spans]).reshape(-1, 2, 1)
            inside = ((offsets[:, 0] < places[:, 1]) & (offsets[:, 1] > places[:, 0])).float()
            spans.append(inside @ own[:, len(EMOTIONS) :] / inside.sum(1, keepdim=True).clamp(min=1))
        return logits[..., : len(EMOTIONS)].mean(1), spans

    def loss(self, states: Tensor, rows: list[Row]) -> Tensor:
        emotions, spans = self.logits(states, rows)
        felt = [(row.emotions or [None] * len(EMOTIONS))[: len(EMOTIONS)] for row in rows]
        loss = functional.binary_cross_entropy_with_logits(
            emotions,
            torch.tensor([[value or 0.0 for value in own] for own in felt]),
            weight=torch.tensor([[float(value is not None) for value in own] for own in felt]),
            reduction="sum",
        )
        targets = torch.tensor([span[2] for row in rows for span in row.spans]).reshape(-1, len(CLASSES))
        return loss + functional.cross_entropy(torch.cat(spans), targets, reduction="sum")

    @torch.inference_mode()
    def label(self, rows: list[Row]) -> list[Row]:
        labelled = []
        for positions, ids in self.batches([row.text for row in rows], tokens=1024):
            batch = [rows[position] for position in positions]
            for row, emotions, spans in zip(batch, *self.logits(self.states(ids).float(), batch), strict=True):
                targets = zip(row.spans, spans.softmax(1).double().round(decimals=4).tolist(), strict=True)
                felt = emotions.sigmoid().double().round(decimals=4).tolist()
                labelled.append(replace(row, emotions=felt, spans=[(*span[:2], own) for span, own in targets]))
        return labelled


def label_in_shards(teacher: Teacher, rows: list[Row], folder: Path) -> None:
    """Writes soft labels a shard at a time, and resumes where it stopped."""
    for start in range(0, len(rows), SHARD_ROWS):
        shard = folder / f"{start:07}.jsonl"
        if not shard.exists():
            write_rows(shard, teacher.label(rows[start : start + SHARD_ROWS]))


def write_vectors(teacher: Teacher, words: list[str], path: Path) -> None:
    """Writes each word's logits and its state's main components, as float32."""
    states, logits = teacher.read([spelt_out(word) for word in words])
    centred, width = states - states.mean(0), VECTOR_WIDTH - teacher.OUTPUTS
    variances, axes = torch.linalg.eigh(centred.T @ centred / len(words))
    # Half-way whitening: the sentiment axes still lead, but do not drown the rest.
    vectors = centred @ axes[:, -width:] / variances[-width:] ** 0.25
    torch.cat([logits, vectors / vectors.std()], dim=1).numpy().astype("<f4").tofile(path)


def spelt_out(word: str) -> str:
    """The encoder's vocabulary lacks most emoji, so their names go with them."""
    is_symbol = len(word) == 1 and unicodedata.category(word) == "So"
    return f"{word} {unicodedata.name(word).lower()}" if is_symbol else word


def summed_loss(logits: Tensor, rows: list[Row]) -> Tensor:
    classes = functional.cross_entropy(logits[:, :3], torch.tensor([row.target for row in rows]), reduction="sum")
    strength = functional.binary_cross_entropy_with_logits(
        logits[:, 3],
        torch.tensor([row.strength or 0.0 for row in rows]),
        weight=torch.tensor([float(row.strength is not None) for row in rows]),
        reduction="sum",
    )
    return classes + 0.5 * strength
