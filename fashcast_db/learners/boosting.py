"""One global LightGBM that corrects a log-linear forecast, and a small one that says how far it usually misses."""

import json
from collections.abc import Mapping
from typing import Self

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fashcast_db.learners.attribution import in_units, path_contributions
from fashcast_db.learners.demand import DemandLearner, Features
from fashcast_db.learners.encoding import Encoder
from fashcast_db.learners.log_linear import LogLinear
from fashcast_db.learners.loss import Floats, RobustPoisson

ROWS_PER_LEAF = 1200
LEAST_DEPTH = 5
MISS_ROWS = 20_000
MISS_TREES = 12
LARGEST_MISS = 10  # as a multiple of the forecast

_COMMON = {
    "max_bin": 63,
    "bin_construct_sample_cnt": 10_000,
    "enable_bundle": False,
    "is_enable_sparse": False,
    "feature_pre_filter": False,
    # One thread gives the same trees on every machine; callers work on several models or batches side by side.
    # LightGBM keeps this number for the whole process and crashes if it changes under a fit, so every call says 1.
    "num_threads": 1,
    "force_col_wise": True,
    "verbose": -1,
}


class BoostedDemand(DemandLearner):
    """Corrects the start with boosted trees, under a robust Poisson loss."""

    correction_: lightgbm.Booster
    miss_: lightgbm.Booster

    def __init__(
        self, years: float = 1, repeats: float = 1, trees: int = 64, learning_rate: float = 0.19, leaves: int = 40
    ) -> None:
        self.years = years
        self.repeats = repeats
        self.trees = trees
        self.learning_rate = learning_rate
        self.leaves = leaves

    def fit(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        _, matrix, start, actual, weight = self._fit_start(X, y, sample_weight)
        self.correction_ = self._fit_correction(matrix, start, actual, weight)
        some = slice(None, None, len(start) // MISS_ROWS + 1)
        self.miss_ = _fit_miss(matrix[some], self._correct(matrix[some], start[some]), actual[some], weight[some])
        return self

    def predict(self, X: Features) -> Floats:
        matrix, start = self._start(X)
        return self._correct(matrix, start) if len(start) else start

    def predict_with_miss(self, X: Features) -> tuple[Floats, Floats]:
        """The expected demand, and its expected absolute error."""
        matrix, start = self._start(X)
        if not len(start):
            return start, start
        expected = self._correct(matrix, start)
        return expected, expected * np.minimum(np.asarray(self.miss_.predict(matrix, num_threads=1)), LARGEST_MISS)

    def explain(self, X: pd.DataFrame, groups: Mapping[str, str]) -> pd.DataFrame:
        """The units that each group of columns adds to the forecast. `groups` names the group of each column.

        What they leave of the forecast is the base, as the intercepts and the columns without a group correct it.
        """
        encoded = self.encoder_.transform(X)
        matrix, start = self._with_multiple(encoded, X["base"].to_numpy(np.float32))
        columns = self.encoder_.columns_
        names = sorted({groups[column] for column in columns if column in groups})
        ungrouped, multiple = len(names), len(names) + 1
        places = {column: names.index(groups[column]) if column in groups else ungrouped for column in columns}
        linear = np.zeros((len(X), ungrouped + 1))
        for column, part in self.linear_.explain(encoded).items():
            linear[:, places[str(column)]] += part.to_numpy()
        trees, score = path_contributions(self.correction_, matrix, [*places.values(), multiple])
        # A split on the log-linear multiple is credited to the groups that made that multiple.
        shares = np.abs(linear) / np.abs(linear).sum(axis=1, keepdims=True).clip(1e-12)
        parts = linear + trees[:, :multiple] + trees[:, [multiple]] * shares
        return pd.DataFrame(in_units(parts[:, :ungrouped], start * np.exp(score)), X.index, names)

    def to_json(self) -> str:
        """Plain data, where a pickle would run code when it is loaded."""
        return json.dumps(
            {
                "parameters": self.get_params(),
                "mean": self.mean_,
                "encoder": vars(self.encoder_),
                "linear": vars(self.linear_),
                "trees": [self.correction_.model_to_string(), self.miss_.model_to_string()],
            }
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        model = cls(**stored["parameters"])
        model.mean_, model.encoder_, model.linear_ = stored["mean"], Encoder(), LogLinear()
        model.encoder_.__dict__.update(stored["encoder"])
        model.linear_.__dict__.update(stored["linear"])
        model.correction_, model.miss_ = (lightgbm.Booster(model_str=trees) for trees in stored["trees"])
        return model

    def _correct(self, matrix: Floats, start: Floats) -> Floats:
        return np.asarray(start * np.exp(np.asarray(self.correction_.predict(matrix, raw_score=True, num_threads=1))))

    def _fit_correction(self, matrix: Floats, start: Floats, actual: Floats, weight: Floats) -> lightgbm.Booster:
        loss = RobustPoisson.around(start, actual, weight / (start * weight).mean())
        gradient, hessian = loss.derivatives(start)
        noise = self.repeats * float((gradient**2).sum() / hessian.sum())
        # Few rows make small trees, of which it takes more, and leave the time for them.
        leaves = int(np.clip(len(start) / ROWS_PER_LEAF, 4, self.leaves))
        trees = self.trees * min(2, self.leaves // leaves)
        parameters = {
            "objective": lambda score, _: loss.derivatives(start * np.exp(score, dtype=np.float32)),
            "learning_rate": self.learning_rate,
            "num_leaves": leaves,
            # Long branches single out dates, and slow both fitting and predicting.
            "max_depth": max(LEAST_DEPTH, int(np.log2(leaves))),
            "lambda_l2": 1 + 1000 * noise / min(1, self.years),
            "min_data_in_leaf": round(30 * self.repeats),
            "max_delta_step": 1,
            "feature_fraction": 0.35,
        }
        return lightgbm.train(_COMMON | parameters, lightgbm.Dataset(matrix), trees)


def _fit_miss(matrix: Floats, expected: Floats, actual: Floats, weight: Floats) -> lightgbm.Booster:
    """Learns the absolute error as a share of the forecast."""
    share = (np.abs(actual - expected) / expected).clip(1e-4, 2 + 4 / expected)
    weight = weight * np.sqrt(expected)
    parameters = {"objective": "poisson", "learning_rate": 0.6, "num_leaves": 8, "min_data_in_leaf": 200}
    return lightgbm.train(
        _COMMON | parameters, lightgbm.Dataset(matrix, share, weight=weight / weight.mean()), MISS_TREES
    )
