"""One global LightGBM that corrects a log-linear forecast."""

import json
from typing import Self

import lightgbm
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from fashcast_db.learners.encoding import Encoder
from fashcast_db.learners.log_linear import LogLinear
from fashcast_db.learners.loss import Floats, RobustPoisson

ROWS_PER_LEAF = 1500


class BoostedDemand(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Forecasts a multiple of the column `base`, from all the other columns.

    All rows of one date share its luck, so many rows over few dates prove little. `years` of history therefore
    sets how far the model may move from its priors.
    """

    encoder_: Encoder
    linear_: LogLinear
    booster_: lightgbm.Booster

    def __init__(self, years: float = 1, trees: int = 80, learning_rate: float = 0.15, leaves: int = 40) -> None:
        self.years = years
        self.trees = trees
        self.learning_rate = learning_rate
        self.leaves = leaves

    def fit(self, features: pd.DataFrame, actual: Floats, sample_weight: Floats | None = None) -> Self:
        base, actual = features["base"].to_numpy(np.float32), np.asarray(actual, np.float32)
        weight = np.ones_like(base) if sample_weight is None else np.asarray(sample_weight, np.float32)
        self.encoder_ = Encoder().fit(features.drop(columns="base"), base)
        encoded = self.encoder_.transform(features)
        self.linear_ = LogLinear(penalty=0.02 / self.years).fit(encoded, actual, base, weight)
        multiple = self.linear_.predict(encoded)
        start = base * multiple
        loss = RobustPoisson.around(start, actual, weight / (start * weight).mean())
        gradient, hessian = loss.derivatives(start)
        noise = float((gradient**2).sum() / hessian.sum())
        parameters = {
            "objective": lambda score, _: loss.derivatives(start * np.exp(score, dtype=np.float32)),
            "learning_rate": self.learning_rate,
            "num_leaves": int(np.clip(len(base) / ROWS_PER_LEAF, 4, self.leaves)),
            "lambda_l2": 1 + 1000 * noise / min(1, self.years),
            "max_delta_step": 1,
            "feature_fraction": 0.5,
            "max_bin": 63,
            "bin_construct_sample_cnt": 20_000,
            "feature_pre_filter": False,
            # One thread gives the same trees on every machine; callers fit several models side by side.
            "num_threads": 1,
            "force_col_wise": True,
            "verbose": -1,
        }
        self.booster_ = lightgbm.train(parameters, lightgbm.Dataset(_beside(encoded, multiple)), self.trees)
        return self

    def predict(self, features: pd.DataFrame) -> Floats:
        if features.empty:
            return np.zeros(0)
        encoded = self.encoder_.transform(features)
        multiple = self.linear_.predict(encoded)
        correction = np.asarray(self.booster_.predict(_beside(encoded, multiple), raw_score=True))
        return np.asarray(features["base"].to_numpy(np.float64) * multiple * np.exp(correction))

    def to_json(self) -> str:
        """Plain data, where a pickle would run code when it is loaded."""
        return json.dumps(
            {
                "parameters": self.get_params(),
                "encoder": vars(self.encoder_),
                "linear": vars(self.linear_),
                "trees": self.booster_.model_to_string(),
            }
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        model = cls(**stored["parameters"])
        model.encoder_, model.linear_ = Encoder(), LogLinear()
        vars(model.encoder_).update(stored["encoder"])
        vars(model.linear_).update(stored["linear"])
        model.booster_ = lightgbm.Booster(model_str=stored["trees"])
        return model


def _beside(encoded: pd.DataFrame, multiple: Floats) -> Floats:
    return np.concatenate([encoded.to_numpy().T, [multiple]], dtype=np.float32).T
