"""A regression refitted as each step of time adds rows, so that every fit knows only its past."""

import numpy as np
from numpy.typing import NDArray

from fashcast_db.learners.loss import Floats

FIRST_SPREAD = 0.2  # the prior's standard deviation of one term's effect
LEAST_SPREAD = 0.002
LEAST_PENALTY = 0.01  # or two nearly equal terms take huge opposite effects, which run wild in a forecast
REWEIGHTINGS = 10
CHANCE_FIT = 8  # a chi-square that noise alone seldom reaches


def expanding_coefficients(
    terms: Floats, target: Floats, weight: Floats, worth: Floats, time: NDArray[np.integer], times: int
) -> Floats:
    """One row of coefficients for each time from 0, fitted on the rows up to it. `time` must be sorted.

    `weight` is a row's precision, and `worth` how much of an independent observation it is.
    Terms overlap, so the prior of each is narrowed to its last estimate, which leaves the effect with the few that
    explain it. A fit that chance could have given is shrunk to zero.
    """
    weight = weight * worth
    columns = np.column_stack([terms, target]) * np.sqrt(weight)[:, None]
    ends = np.searchsorted(time, np.arange(times), side="right")
    products = np.cumsum([block.T @ block for block in np.split(columns, ends)[:-1]], axis=0)
    total_weight, observations = (np.bincount(time, each, times).cumsum().clip(1e-12) for each in (weight, worth))
    scale = np.sqrt(np.diagonal(products, axis1=1, axis2=2)[:, :-1] / total_weight[:, None]).clip(1e-6)
    gram = products[:, :-1, :-1] / scale[:, :, None] / scale[:, None, :]
    moment, squares = products[:, :-1, -1] / scale, products[:, -1, -1]

    noise = (squares / observations).clip(1e-9)
    prior = np.full_like(moment, FIRST_SPREAD**2)
    for _ in range(REWEIGHTINGS):
        penalty = np.eye(terms.shape[1]) * (noise[:, None] / prior + LEAST_PENALTY * total_weight[:, None])[:, :, None]
        effects = np.linalg.solve(gram + penalty, moment[:, :, None])[:, :, 0]
        explained = (effects * moment).sum(axis=1)
        noise = ((squares - explained) / (observations - 2).clip(0.1)).clip(1e-9)
        prior = effects**2 + LEAST_SPREAD**2
    trust = (1 - (CHANCE_FIT * noise / explained.clip(1e-12)) ** 2).clip(0)
    return np.asarray(effects / scale * trust[:, None])
