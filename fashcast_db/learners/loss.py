"""One loss for sparse counts and for large turnover: Poisson's, with the pull of outliers capped as in Huber's.

The cap lies a fixed number of typical errors from the forecast. Small counts seldom reach it, so their forecast
is a mean; large ones are shielded from their spikes.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

TYPICAL_ERRORS_TO_CAP = 1.5
UNITS_NEVER_CAPPED = 3


@dataclass(frozen=True)
class RobustPoisson:
    actual: Floats
    weight: Floats
    cap: Floats

    @classmethod
    def around(cls, expected: Floats, actual: Floats, weight: Floats) -> Self:
        relative_error = np.abs(actual - expected).sum() / expected.sum()
        typical_error = np.sqrt(expected + (relative_error * expected) ** 2)
        return cls(actual, weight, TYPICAL_ERRORS_TO_CAP * (typical_error + UNITS_NEVER_CAPPED))

    def derivatives(self, expected: Floats) -> tuple[Floats, Floats]:
        """The gradient and the Hessian with respect to the logarithm of the forecast."""
        error = expected - self.actual
        weight = self.weight * self.cap / np.maximum(np.abs(error), self.cap)
        return weight * error, weight * expected
