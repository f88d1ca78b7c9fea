"""The teacher: a multilingual sentence encoder with a sentiment head."""

import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from .rows import Row

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
MAX_TOKENS = 64
# The lowest layers hold spelling rather than feeling; freezing them saves a quarter of the time.
FROZEN_LAYERS = 4


class Teacher(nn.Module):
    """Gives three class logits and the logit of a strong feeling."""

    def __init__(self, checkpoint: Path | None = None) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(
            ENCODER, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.head = nn.Linear(self.encoder.config.hidden_size, 4)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        if checkpoint:
            self.load_state_dict(torch.load(checkpoint), strict=False)

    def save(self, checkpoint: Path) -> None:
        torch.save({name: value for name, value in self.named_parameters() if value.requires_grad}, checkpoint)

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
        pooled: Tensor = self.encoder(input_ids=ids).last_hidden_state.mean(1)
        return pooled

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
            with torch.autocast("cpu", torch.bfloat16):
                states = self.states(ids)
            loss = summed_loss(self.head(states.float()), [rows[position] for position in positions])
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
        """Each text's pooled state and its four logits."""
        self.encoder.to(torch.bfloat16)
        states = torch.empty(len(texts), self.head.in_features)
        for positions, ids in self.batches(texts, tokens=1024):
            states[positions] = self.states(ids).float()
        return states, self.head(states)

    def label(self, rows: list[Row]) -> list[Row]:
        _, logits = self.read([row.text for row in rows])
        targets = logits[:, :3].softmax(1).double().round(decimals=4).tolist()
        strengths = logits[:, 3].sigmoid().double().round(decimals=4).tolist()
        return [
            Row(row.text, row.language, row.source, target, strength)
            for row, target, strength in zip(rows, targets, strengths, strict=True)
        ]


def summed_loss(logits: Tensor, rows: list[Row]) -> Tensor:
    classes = functional.cross_entropy(logits[:, :3], torch.tensor([row.target for row in rows]), reduction="sum")
    strength = functional.binary_cross_entropy_with_logits(
        logits[:, 3],
        torch.tensor([row.strength or 0.0 for row in rows]),
        weight=torch.tensor([float(row.strength is not None) for row in rows]),
        reduction="sum",
    )
    return classes + 0.5 * strength
