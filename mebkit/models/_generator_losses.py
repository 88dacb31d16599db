"""What a generator is asked to do, as losses on a batch of points with their slopes."""

from dataclasses import dataclass

import numpy as np

from mebkit.models._network import Array


def fourier_features(points: Array, frequencies: Array) -> Array:
    """[cos(Ωx), sin(Ωx)] / √F for each point x: shape (n, 2F), and every row has length 1."""
    angles = points @ frequencies.T
    count = len(frequencies)
    features = np.empty((len(points), 2 * count), angles.dtype)
    np.cos(angles, out=features[:, :count])
    np.sin(angles, out=features[:, count:])
    features *= count**-0.5
    return features


@dataclass(frozen=True)
class FeatureTarget:
    """The data as the generator sees them: a ball and a mean in random-feature space."""

    frequencies: Array
    center: Array
    radius_squared: float
    mean: Array

    def loss(
        self, points: Array, *, center: float = 0, ball: float = 0, moments: float = 0
    ) -> tuple[float, Array]:
        """A weighted sum of the three terms, and its slope in each coordinate of each point.

        With D the squared distance from φ(x) to the centre, the terms are the mean of D, the mean
        of max(0, D - R²), and the squared distance from the mean of φ(x) to the data's mean.
        """
        features = fourier_features(points, self.frequencies)
        distances = 1 + self.center @ self.center - 2 * (features @ self.center)
        excess = np.maximum(distances - self.radius_squared, 0)
        mismatch = features.mean(axis=0) - self.mean
        value = center * distances.mean() + ball * excess.mean() + moments * (mismatch @ mismatch)

        pull = center + ball * np.sign(excess)
        slope = moments * self._slope(features, mismatch) if moments else 0
        slope = slope - pull[:, None] * self._slope(features, self.center)
        return float(value), slope * (2 / len(points))

    def _slope(self, features: Array, direction: Array) -> Array:
        """The gradient in x of direction·φ(x), at each point."""
        for_cosines, for_sines = direction.reshape(2, -1, 1)
        return features @ np.vstack([for_sines * self.frequencies, -for_cosines * self.frequencies])


def shadow_loss(points: Array, real: Array, directions: Array) -> tuple[float, Array]:
    """The mean squared gap between the sorted projections of two equal batches, and its slope.

    This is the sliced Wasserstein distance. Unlike a Gaussian kernel, it pulls from any distance.
    """
    shadows = directions @ points.T
    partners = np.empty_like(shadows)
    np.put_along_axis(partners, shadows.argsort(axis=1), np.sort(directions @ real.T), axis=1)
    gaps = shadows - partners
    return float(np.mean(gaps**2)), gaps.T @ directions * (2 / gaps.size)
