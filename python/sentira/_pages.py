"""Results that show themselves in a notebook."""

from html import escape
from typing import Any, Unpack

from . import _tables
from ._analysis import Options, Result, analyze
from ._running import File

# Those of the report: orange and blue stay apart in every kind of colour blindness.
NEGATIVE, POSITIVE = "240,160,48", "64,148,214"


class Explanation:
    """A text, and its `result` with the words behind the score."""

    def __init__(self, text: str, result: Result) -> None:
        self.text: str = result.get("sentiment_translation") or text
        self.result = result
        self.evidence: list[dict[str, Any]] = result["sentiment_evidence"]

    def _verdict(self) -> str:
        label, score, confidence = (self.result[f"sentiment{end}"] for end in ("", "_score", "_confidence"))
        if label is None:
            return str(self.result["sentiment_status"])
        figures = ("" if score is None else f"score {score:+.4f}, ") + f"confidence {confidence:.4f}"
        return f"{label if isinstance(label, str) else ', '.join(label) or 'no label'}: {figures}"

    def __repr__(self) -> str:
        strongest = sorted(self.evidence, key=lambda word: -abs(word["contribution"]))[:10]
        lines = (f"  {word['contribution']:+.4f} {word['text'] or '(before any word)'}" for word in strongest)
        return "\n".join([self._verdict(), *lines])

    def _repr_html_(self) -> str:
        words = [word for word in self.evidence if word["text"] and not word.get("rule")]
        largest, parts, done = max([abs(word["contribution"]) for word in words] + [0.0001]), [], 0
        for start, end, share in ((word["start"], word["end"], word["contribution"]) for word in words):
            if start >= done:
                colour = f"rgba({NEGATIVE if share < 0 else POSITIVE},{0.75 * abs(share) / largest:.2f})"
                mark = f'<span style="background:{colour};border-radius:3px" title="{share:+.4f}">'
                parts += [escape(self.text[done:start]), mark, escape(self.text[start:end]), "</span>"]
                done = end
        marked = "".join(parts) + escape(self.text[done:])
        # The classes keep a notebook from reading dollar signs as mathematics.
        start = '<div class="tex2jax_ignore mathjax_ignore"><p style="white-space:pre-wrap;font-size:1.15em">'
        return f"{start}{marked}</p><p>{escape(self._verdict())}</p></div>"


def explain(text: str, /, **options: Unpack[Options]) -> Explanation:
    """Scores one text. In a notebook its words are coloured by what they add."""
    own: dict[str, Any] = {**options, "explain": True, "prefix": "sentiment"}
    cell = _tables.text(text) or ""
    return Explanation(cell, analyze(cell, **own))


class Report(File):
    """A page, and its `figures` as `sentira report --json` gives them."""

    def __init__(self, page: bytes, figures: dict[str, Any]) -> None:
        super().__init__(page, "report.html")
        self.figures = figures

    @property
    def html(self) -> str:
        return self._data.decode()

    def __repr__(self) -> str:
        return f"<sentira.Report on {self.figures['rows']['total']:,} rows>"

    def _repr_html_(self) -> str:
        return f'<iframe sandbox srcdoc="{escape(self.html)}" style="width:100%;height:800px;border:0"></iframe>'
