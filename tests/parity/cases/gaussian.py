import pyclesperanto as cle
from harness import Case
from scipy import ndimage


def with_border(mode):
    return Case(
        f"gaussian_blur:{mode}", lambda i: ndimage.gaussian_filter(i.volume, 3, mode=mode, cval=7)
    )


CASES = [
    Case("gaussian_blur", lambda i: cle.gaussian_blur(i.volume, None, 2, 1.25, 0.5)),
    *map(with_border, ["reflect", "mirror", "wrap", "constant"]),
    Case(
        "difference_of_gaussian",
        lambda i: cle.difference_of_gaussian(i.plane, None, 1, 1, 0, 3, 2, 0),
    ),
    Case("subtract_gaussian_background", lambda i: cle.subtract_gaussian_background(i.volume)),
    Case("divide_by_gaussian_background", lambda i: cle.divide_by_gaussian_background(i.volume)),
    Case(
        "gaussian_derivative", lambda i: cle.gaussian_derivative(i.volume, None, 2, 1.3, 1, 1, 2, 0)
    ),
    Case(
        "gaussian_derivative:zero_weights",
        lambda i: cle.gaussian_derivative(i.plane, sigma_x=2, order_x=2, order_y=2),
    ),
    Case(
        "gaussian_derivative:per_pixel",
        lambda i: ndimage.gaussian_filter(i.plane, 1.4, order=(1, 2), mode="nearest"),
    ),
    Case(
        "hessian_gaussian_eigenvalues",
        lambda i: cle.hessian_gaussian_eigenvalues(i.volume, sigma=1.5)[1],
        1e-4,
    ),
    Case(
        "hessian_gaussian_eigenvalues:plane",
        lambda i: cle.hessian_gaussian_eigenvalues(i.plane, sigma=2)[0],
    ),
    Case("tubeness", lambda i: cle.tubeness(i.volume, sigma=1.5), 1e-3),
    Case("sato_filter", lambda i: cle.sato_filter(i.plane, None, 1, 2.5, 0.5)),
]
