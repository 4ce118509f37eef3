"""95% confidence intervals for rates and for BLEU."""

import math

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

Z = 1.96
RESAMPLES = 1000


def rate(hits: int, count: int) -> str:
    """With Wilson's interval."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    half = Z * math.sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    return f"{100 * hits / count:.2f}% ({100 * (centre - half):.1f} to {100 * (centre + half):.1f}) of {count}"


def resampled_bleu(outputs: list[str], references: list[str]) -> NDArray[np.float64]:
    """Case-insensitive BLEU of the whole set, and then of each resample. All systems get the same resamples."""
    metric = BLEU(lowercase=True, effective_order=True)
    scores = [metric.sentence_score(output, [line]) for output, line in zip(outputs, references, strict=True)]
    counts = np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])
    size = len(counts)
    weights = np.vstack([np.ones(size, int), np.random.default_rng(1).multinomial(size, [1 / size] * size, RESAMPLES)])
    return np.array([BLEU.compute_bleu(s[:4], s[4:8], s[8], s[9], "exp").score for s in (weights @ counts).tolist()])


def with_interval(scores: NDArray[np.float64], sign: str = "") -> str:
    low, high = np.percentile(scores[1:], [2.5, 97.5])
    return f"{scores[0]:{sign}.2f} ({low:{sign}.1f} to {high:{sign}.1f})"
