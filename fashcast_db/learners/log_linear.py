"""The effects that simply multiply, which trees would need many splits to approach."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import Ridge

from fashcast_db.learners.loss import Floats, RobustPoisson

LARGEST_EFFECT = 50
NEWTON_STEPS = 4
FLAG_SCALE = 4  # flags are penalised less than powers: what is planned is seldom a coincidence


class LogLinear(BaseEstimator):  # type: ignore[misc]
    """Multiplies a base by a power of each `*_multiplier` and `*_factor` column, and by an effect for each flag.

    Powers shrink towards 1 for a multiplier and towards 0 for a factor. A flag lies in 0..1 and is often 0.
    """

    ratios_: list[str]
    flags_: list[str]
    coef_: list[float]
    intercept_: float

    def __init__(self, penalty: float = 0.01) -> None:
        self.penalty = penalty

    def fit(self, features: pd.DataFrame, actual: Floats, base: Floats, weight: Floats) -> Self:
        self.ratios_ = [name for name in features.columns if name.endswith(("_multiplier", "_factor"))]
        self.flags_ = [
            name for name in features.columns if name not in self.ratios_ and _is_flag(features[name].to_numpy())
        ]
        terms = self._terms(features)
        prior = np.array([name.endswith("_multiplier") for name in [*self.ratios_, *self.flags_]] + [0], np.float32)
        start = terms @ prior
        score: Floats = start
        for _ in range(NEWTON_STEPS):
            expected = base * np.exp(score)
            gradient, hessian = RobustPoisson.around(expected, actual, weight).derivatives(expected)
            noise = np.abs(gradient).sum() / hessian.sum()
            step = Ridge(alpha=self.penalty * noise + 1e-6, solver="cholesky")
            step.fit(terms, score - start - gradient / hessian, sample_weight=hessian / hessian.sum())
            self.coef_, self.intercept_ = (prior + step.coef_).tolist(), float(step.intercept_)
            score = self._score(terms)
        return self

    def predict(self, features: pd.DataFrame) -> Floats:
        """The multiple of the base."""
        return np.exp(self._score(self._terms(features)))

    def _score(self, terms: Floats) -> Floats:
        score = np.full(len(terms), self.intercept_, np.float32)
        for term, coefficient in zip(terms.T, self.coef_, strict=True):  # BLAS would round by batch size
            score += term * np.float32(coefficient)
        return np.asarray(score.clip(-2 * np.log(LARGEST_EFFECT), 2 * np.log(LARGEST_EFFECT)), np.float32)

    def _terms(self, features: pd.DataFrame) -> Floats:
        ratios = np.log(features[self.ratios_].to_numpy().clip(1 / LARGEST_EFFECT, LARGEST_EFFECT))
        flags = features[self.flags_].to_numpy().clip(0, 1) * FLAG_SCALE
        # The column of zeros keeps the matrix from being empty.
        terms = np.concatenate([ratios.T, flags.T, np.zeros((1, len(features)))], dtype=np.float32).T
        return np.where(np.isnan(terms), np.float32(0), terms)


def _is_flag(values: Floats) -> bool:
    return bool(np.nanmin(values) >= 0 and np.nanmax(values) <= 1 and np.mean(values > 0) < 0.8)
