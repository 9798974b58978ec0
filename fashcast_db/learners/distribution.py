"""The distribution of demand, given its mean and its variance."""

import numpy as np
from scipy import special, stats

from fashcast_db.learners.loss import Floats


def gamma_quantile(level: float, mean: Floats, variance: Floats) -> Floats:
    """For amounts, and for counts that are large or steadier than Poisson's."""
    return np.asarray(special.gammaincinv(mean**2 / variance, level) * variance / mean)


def count_quantile(level: float, mean: Floats, variance: Floats) -> Floats:
    """The negative binomial's. Its variance must exceed its mean."""
    success = mean / variance
    size = mean * success / (1 - success)
    quantile = np.zeros_like(mean)
    sells = success**size < level  # most sparse quantiles are zero, and need no search
    quantile[sells] = stats.nbinom.ppf(level, size[sells], success[sells])
    return quantile
