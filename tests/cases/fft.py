import numpy as np
from scipy import signal


def deconvolved(observed, psf, steps):
    """Richardson and Lucy's iteration, on an estimate that covers the margins too."""
    psf = psf / psf.sum()
    coverage = signal.correlate(np.ones_like(observed), psf, "full")
    estimate = np.full(coverage.shape, observed.mean())
    for _ in range(steps):
        ratio = observed / signal.convolve(estimate, psf, "valid")
        estimate *= signal.correlate(ratio, psf, "full") / coverage
    return estimate[1:-1, 1:-1]
