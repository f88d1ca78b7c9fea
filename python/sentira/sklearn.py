"""Estimators for scikit-learn. `X` is a list, an array or a column of texts, or a table of text columns."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from . import _native, _tables
from ._analysis import Options, Result, analyze
from ._commands import train

__all__ = ["SentimentClassifier", "SentimentRegressor", "SentimentVectorizer"]


def _strings(column: Any) -> list[str]:
    return [_tables.cell(own) or "" for own in _tables.values(column)]


class _OfTexts(BaseEstimator):
    def _fields(self, X: Any, is_fitting: bool = False) -> dict[str, list[str | None]]:
        """The columns of `X`, which must be those that it was fitted on."""
        if isinstance(X, list) and X and not _tables.is_one(X[0]):
            X = numpy.array(X, dtype=object)
        is_table = _tables.is_table(X)
        if is_table:
            given = _tables.columns(X)
        else:
            given = {str(at): own for at, own in enumerate(X.T if getattr(X, "ndim", 1) == 2 else [X])}
        if is_fitting:
            self.n_features_in_, self._names = len(given), list(given) if is_table else None
        elif len(given) != self.n_features_in_ or (is_table and self._names not in (None, list(given))):
            raise ValueError(
                f"X has the columns {list(given)}, and it was fitted on {self._names or self.n_features_in_}"
            )
        names = ["text"] if len(given) == 1 else [f"text{number}" for number in range(1, len(given) + 1)]
        return {
            name: list(map(_tables.text, _tables.values(own))) for name, own in zip(names, given.values(), strict=True)
        }

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.input_tags.allow_nan = True, False, True
        return tags


class _Trained(_OfTexts):
    def __init__(
        self,
        recipe: str | None = None,
        *,
        from_scratch: bool = False,
        balance: str | None = None,
        normalize: bool = False,
        lexicon: Any = None,
        lang: str | None = None,
        random_state: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.from_scratch = from_scratch
        self.balance = balance
        self.normalize = normalize
        self.lexicon = lexicon
        self.lang = lang
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _threads(self) -> int | None:
        return self.n_jobs if self.n_jobs and self.n_jobs > 0 else None

    def _train(self, X: Any, labels: list[str], entities: Any, task: str) -> None:
        fields = self._fields(X, is_fitting=True)
        check_consistent_length(*fields.values(), labels, entities)
        table = {**fields, "label": labels} | ({} if entities is None else {"entity": entities})
        options = {
            name: getattr(self, name) for name in ("recipe", "from_scratch", "balance", "normalize", "lexicon", "lang")
        }
        seed: Any = self.random_state
        options |= {
            "seed": seed.randint(1 << 31) if isinstance(seed, numpy.random.RandomState) else seed,
            "threads": self._threads(),
            "entity": None if entities is None else "entity",
        }
        self.model_ = train(table, label="label", text=list(fields), task=task, **options)

    def _results(self, X: Any) -> list[Result]:
        check_is_fitted(self)
        fields = self._fields(X)
        options: Options = {"model": self.model_, "lang": self.lang, "probabilities": True, "threads": self._threads()}
        if len(fields) == 1:
            return list(analyze(fields["text"], **options))
        scored = analyze(fields, **options)
        return [dict(zip(scored, row, strict=True)) for row in zip(*scored.values(), strict=True)]


class SentimentClassifier(ClassifierMixin, _Trained):
    """`sentira train` as a classifier. A text that is not scored gets the commonest class, and the classes' shares.

    The parameters are the command's options, with `random_state` for `--seed` and `n_jobs` for `--threads`.
    """

    def fit(self, X: Any, y: Any, entities: Any = None) -> Self:
        """`entities` says what each row is about, as `--entity` does."""
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_, rows, counts = numpy.unique(y, return_inverse=True, return_counts=True)
        self.class_prior_ = counts / counts.sum()
        # A name can show a polarity, which helps. But Sentira reads some as one, or as none.
        self.labels_ = [_name(own) for own in self.classes_.tolist()]
        try:
            self._train(X, [self.labels_[row] for row in rows], entities, "classes")
            if sorted(self.model_.labels) == sorted(self.labels_):
                return self
        except ValueError:
            pass
        self.labels_ = [f"class {_letters(number)}" for number in range(len(counts))]
        self._train(X, [self.labels_[row] for row in rows], entities, "classes")
        return self

    def predict(self, X: Any) -> Any:
        results = self._results(X)
        index = {None: self.class_prior_.argmax()} | {name: number for number, name in enumerate(self.labels_)}
        return self.classes_[[index[row["sentiment"]] for row in results]]

    def predict_proba(self, X: Any) -> Any:
        """Calibrated. Where the recipe leans towards rare classes, `predict` may give one that is not the likeliest."""
        results = [row["sentiment_probabilities"] for row in self._results(X)]
        shares = [[own[name] for name in self.labels_] if own else self.class_prior_ for own in results]
        rounded = numpy.array(shares, dtype=float).reshape(-1, len(self.labels_))
        return rounded / rounded.sum(axis=1, keepdims=True)


def _name(label: object) -> str:
    """As a number, True has an order."""
    return str(int(label)) if isinstance(label, bool | float) else str(label)


def _letters(number: int) -> str:
    return chr(ord("a") + number // 26) + chr(ord("a") + number % 26)


class SentimentRegressor(RegressorMixin, _Trained):
    """`sentira train --task regression`, with the classifier's parameters. A text that is not scored gets the mean."""

    def fit(self, X: Any, y: Any, entities: Any = None) -> Self:
        y = numpy.asarray_chkfinite(column_or_1d(y, warn=True), dtype=float)
        # Scores have four decimals, so a narrow range is widened.
        self.scale_ = 10.0 ** max(0, -numpy.floor(numpy.log10(numpy.ptp(y) or 1)))
        self._train(
            X, [numpy.format_float_positional(own, trim="-") for own in y * self.scale_], entities, "regression"
        )
        self.mean_ = y.mean()
        return self

    def predict(self, X: Any) -> Any:
        scores = [row["sentiment_score"] for row in self._results(X)]
        return numpy.array([self.mean_ if own is None else own / self.scale_ for own in scores], dtype=float)


class SentimentVectorizer(TransformerMixin, _OfTexts):
    """Texts as a sparse matrix of n-grams and d-grams. The parameters are the keys of a recipe's classifier.

    The weights `delta-tf-idf` and `nb-ratio` need `y`. They are signed if there are two classes, with the
    second as positive, and are otherwise their root mean square over the classes.
    """

    def __init__(
        self,
        *,
        words: Sequence[int] = (1,),
        characters: Sequence[int] = (),
        lemmas: Sequence[int] = (),
        tags: Sequence[int] = (),
        dgrams: Sequence[int] = (),
        lemma_dgrams: Sequence[int] = (),
        negation: str = "none",
        symbols: bool = True,
        min_rows: int = 1,
        weight: str = "tf-idf",
        average_tf: bool = False,
        entity_proportion: bool = False,
        entity_spread: int = 0,
        l2: bool = True,
    ) -> None:
        self.words = words
        self.characters = characters
        self.lemmas = lemmas
        self.tags = tags
        self.dgrams = dgrams
        self.lemma_dgrams = lemma_dgrams
        self.negation = negation
        self.symbols = symbols
        self.min_rows = min_rows
        self.weight = weight
        self.average_tf = average_tf
        self.entity_proportion = entity_proportion
        self.entity_spread = entity_spread
        self.l2 = l2

    def fit(self, X: Any, y: Any = None, entities: Any = None) -> Self:
        texts, labels = self._texts(X, is_fitting=True), None
        check_consistent_length(texts, y, entities)
        if self.weight in ("delta-tf-idf", "nb-ratio"):
            if y is None:
                raise ValueError(f"the weight {self.weight} needs labels; pass y")
            check_classification_targets(y)
            labels = [str(own) for own in numpy.unique(column_or_1d(y), return_inverse=True)[1]]
        recipe = json.dumps({"classifier": [self.get_params()]}, default=lambda own: numpy.asarray(own).tolist())
        self.model_, self.terms_ = _native.fit_vectorizer(
            recipe, texts, labels, None if entities is None else _strings(entities)
        )
        self.__dict__.pop("_opened", None)
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        counts, columns, values = self._opened.transform(self._texts(X))
        starts = numpy.cumulative_sum(numpy.frombuffer(counts, numpy.uint32), dtype=numpy.int64, include_initial=True)
        parts = numpy.frombuffer(values, numpy.float32), numpy.frombuffer(columns, numpy.int32), starts
        return sparse.csr_matrix(parts, shape=(len(starts) - 1, len(self.terms_))).sorted_indices()

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return numpy.array(self.terms_, dtype=object)

    def _texts(self, X: Any, is_fitting: bool = False) -> list[str]:
        rows = zip(*self._fields(X, is_fitting).values(), strict=True)
        return ["\n".join(filter(None, row)).encode(errors="replace").decode() for row in rows]

    @cached_property
    def _opened(self) -> _native.Vectorizer:
        return _native.Vectorizer(self.model_)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_opened"}
