import numpy as np
import SimpleITK
from scipy import ndimage, stats
from skimage.metrics import structural_similarity


def wavelet_noise(a):
    """scikit-image's estimate_sigma, which needs PyWavelets."""
    root = np.sqrt(3)
    taps = np.array([1 - root, root - 3, 3 + root, -1 - root]) / np.sqrt(32)
    details = np.pad(np.asarray(a, float), (2, 3), "symmetric")
    for axis, extent in enumerate(a.shape):
        filtered = ndimage.correlate1d(details, taps, axis)
        details = filtered.take(np.arange(2, extent + 4, 2), axis)
    sizes = np.abs(details)
    return np.median(sizes[sizes > 1e-9]) / stats.norm.ppf(0.75)


def itk_image(a, spacing):
    image = SimpleITK.GetImageFromArray(np.asarray(a, float))
    image.SetSpacing([float(step) for step in reversed(spacing)])
    return image


def itk_bilateral(a, sigma_color, sigma_spatial):
    image = itk_image(a, [1 / sigma for sigma in sigma_spatial])
    return SimpleITK.GetArrayFromImage(SimpleITK.Bilateral(image, 1, sigma_color, 100000))


def itk_diffusion(a, steps, conductance, time_step, spacing):
    image = itk_image(a, spacing)
    diffused = SimpleITK.GradientAnisotropicDiffusion(image, time_step, conductance, 1, steps)
    return SimpleITK.GetArrayFromImage(diffused)


def ssim(a, b, **options):
    """In double, since scikit-image's variances of floats lose digits."""
    return structural_similarity(np.asarray(a, float), np.asarray(b, float), **options)
