import numpy as np
import pyclesperanto as cle
from harness import Case
from scipy import ndimage

CENTRE = "Centre of an FFT kernel"
PSF = np.array([[0.1, 0.4, 0.05], [0.2, 0.15, 0.1]], "float32")


def part(plane):
    return plane[:9, :15].copy()


def restored(i):
    return cle.fft.ifft(cle.fft.fft(part(i.plane)), cle.create((9, 15)))


def deconvolved(i, **options):
    """pyclesperanto takes pixel (6, 9) of a PSF of this shape for its centre."""
    psf = np.zeros((9, 15), "float32")
    psf[6:8, 8:11] = PSF
    return cle.fft.deconvolve(part(i.plane), psf, **options)


CASES = [
    Case("fft", lambda i: cle.fft.fft(part(i.plane))),
    Case("ifft", restored),
    Case("convolve_fft", lambda i: cle.fft.convolve(part(i.plane), PSF)),
    Case("convolve_fft:correlate", lambda i: cle.fft.convolve(part(i.plane), PSF, correlate=True)),
    Case(
        "convolve_fft:even",
        lambda i: ndimage.convolve(i.plane[:5, :12], PSF, mode="wrap", origin=(-1, 0)),
        differs=CENTRE,
    ),
    Case("deconvolve_fft", lambda i: deconvolved(i, iteration=5), 1e-4, CENTRE),
    Case(
        "deconvolve_fft:normalization",
        lambda i: deconvolved(i, iteration=2, normalization=part(i.other_plane)),
        1e-3,
        CENTRE,
    ),
    Case(
        "deconvolve_fft:regularization",
        # One step from the image itself: later, flat parts have gradients of rounding error.
        lambda i: deconvolved(
            i, iteration=1, regularization=0.02, output_image=cle.push(part(i.plane))
        ),
        1e-4,
        CENTRE,
    ),
]
