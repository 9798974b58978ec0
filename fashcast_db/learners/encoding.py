"""Named columns to a matrix of numbers, the same way at fit and at predict."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from fashcast_db.learners.loss import Floats


class Encoder(BaseEstimator):  # type: ignore[misc]
    """Drops the columns that never vary, and numbers each text column's values in order of their mean size."""

    columns_: list[str]
    categories_: dict[str, list[str]]

    def fit(self, features: pd.DataFrame, size: Floats) -> Self:
        self.columns_, self.categories_ = [], {}
        for name, column in features.items():
            if not pd.api.types.is_numeric_dtype(column):
                sizes = pd.Series(size, column.index).groupby(column, observed=True).mean()
                values = [str(value) for _, value in sorted(zip(sizes, sizes.index, strict=True))]
                if len(values) + column.hasnans > 1:
                    self.columns_.append(str(name))
                    self.categories_[str(name)] = values
            elif column.min() < column.max() or 0 < column.count() < len(column):
                self.columns_.append(str(name))
        return self

    def transform(self, features: pd.DataFrame) -> pd.DataFrame:
        matrix = np.empty((len(features), len(self.columns_)), np.float32, order="F")
        for position, name in enumerate(self.columns_):
            if name in self.categories_:
                column = features[name].astype("category").cat
                codes = np.append(pd.Index(self.categories_[name]).get_indexer(column.categories), -1)
                matrix[:, position] = np.where(codes < 0, np.nan, codes)[column.codes]
            else:
                matrix[:, position] = features[name]
        matrix[np.isinf(matrix)] = np.nan
        return pd.DataFrame(matrix, columns=self.columns_, copy=False)
