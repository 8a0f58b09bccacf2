import numpy as np
import pyclesperanto as cle
from harness import Case

OF_ONE = [
    "absolute",
    "invert",
    "square",
    "reciprocal",
    "square_root",
    "cubic_root",
    "exponential",
    "exponential2",
    "exponential10",
    "logarithm",
    "logarithm2",
    "logarithm10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "degrees_to_radians",
    "radians_to_degrees",
    "floor",
    "ceil",
    "truncate",
    "round",
    "sign",
]
OF_TWO = [
    "add_images",
    "subtract_images",
    "multiply_images",
    "divide_images",
    "modulo_images",
    "absolute_difference",
    "squared_difference",
    "maximum_images",
    "minimum_images",
]
OF_MASKS = [
    "equal",
    "not_equal",
    "greater",
    "greater_or_equal",
    "smaller",
    "smaller_or_equal",
    "binary_and",
    "binary_or",
    "binary_xor",
    "binary_subtract",
]
WITH_SCALAR = [
    "add_image_and_scalar",
    "subtract_image_from_scalar",
    "multiply_image_and_scalar",
    "divide_scalar_by_image",
    "power",
    "maximum_image_and_scalar",
    "minimum_image_and_scalar",
]
WITH_CONSTANT = [f"{name}_constant" for name in OF_MASKS[:6]]


def small(i):
    return (i.words.astype("float32") - 100) / 128


def undefined(i):
    return (i.mask.astype("float32") - i.other_mask) / i.labels.astype("float32")


def alike(names, inputs, **parameters):
    def case(name):
        return Case(name, lambda i: getattr(cle, name)(*inputs(i), **parameters))

    return [case(name) for name in names]


def fill(name, *parameters):
    def expected(i):
        image = cle.push(i.words)
        getattr(cle, name)(image, *parameters)
        return image

    return Case(name, expected, 0)


def tissue(shape, delta):
    return cle.artificial_tissue(*shape[::-1], *delta[::-1], 0, 0, 0)


CASES = [
    *alike(OF_ONE, lambda i: [small(i)]),
    *alike(OF_TWO, lambda i: [i.volume, i.other_volume]),
    *alike(OF_MASKS, lambda i: [i.mask, i.other_mask]),
    *alike(WITH_SCALAR, lambda i: [i.plane], scalar=2.5),
    *alike(WITH_CONSTANT, lambda i: [i.words], scalar=100),
    Case("power_images", lambda i: cle.power_images(i.volume, small(i))),
    Case(
        "add_images_weighted",
        lambda i: cle.add_images_weighted(i.volume, i.words, factor1=2, factor2=-0.5),
    ),
    Case("binary_not", lambda i: cle.binary_not(i.mask), 0),
    Case("clip", lambda i: cle.clip(i.words, min_intensity=50.7, max_intensity=100.7), 0),
    Case("clip:one bound", lambda i: np.clip(i.plane, 300, None), 0, differs="open bounds"),
    Case(
        "maximum_image_and_scalar:words",
        lambda i: cle.maximum_image_and_scalar(i.words, scalar=100.7),
        0,
    ),
    Case("square_root:words", lambda i: np.sqrt(i.words.astype(float)), differs="pointwise types"),
    Case("gamma_correction", lambda i: cle.gamma_correction(i.plane, gamma=0.6)),
    Case("normalize", lambda i: cle.normalize(i.volume)),
    Case(
        "normalize:percentiles",
        lambda i: np.interp(i.plane, np.percentile(i.plane, [10, 85]), [0, 1]),
        differs="normalize percentiles",
    ),
    Case("mask", lambda i: cle.mask(i.volume, i.other_mask), 0),
    Case("mask_label", lambda i: cle.mask_label(i.volume, i.labels, label=1), 0),
    Case(
        "multiply_image_and_position",
        lambda i: cle.multiply_image_and_position(i.volume, dimension=2),
    ),
    Case("multiply_images:plane", lambda i: cle.multiply_images(i.volume, i.other_volume[1])),
    Case("nan_to_num", lambda i: cle.nan_to_num(undefined(i), nan=1, posinf=2, neginf=3), 0),
    Case("undefined_to_zero", lambda i: cle.undefined_to_zero(undefined(i)), 0),
    Case(
        "replace_value",
        lambda i: cle.replace_value(i.labels, value_to_replace=1, value_replacement=77),
        0,
    ),
    Case("replace_values", lambda i: cle.replace_values(i.volume, i.plane[0]), 0),
    Case("replace_values:labels", lambda i: i.plane[0][i.mask], 0, differs="table type"),
    Case(
        "set_nonzero_pixels_to_pixelindex",
        lambda i: cle.set_nonzero_pixels_to_pixelindex(i.mask, offset=3),
        0,
    ),
    fill("set", 3.7),
    fill("set_column", 2, 3.7),
    fill("set_row", 2, 3.7),
    fill("set_plane", 2, 3.7),
    fill("set_image_borders", 3.7),
    fill("set_ramp_x"),
    fill("set_ramp_y"),
    fill("set_ramp_z"),
    fill("set_where_x_equals_y", 3.7),
    fill("set_where_x_greater_than_y", 3.7),
    fill("set_where_x_smaller_than_y", 3.7),
    Case(
        "write_values_to_positions",
        lambda i: cle.write_values_to_positions(
            np.array([[0, 4, 1], [1, 0, 2], [7, 8, 9]], "float32")
        ),
        0,
    ),
    Case("artificial_tissue", lambda i: tissue((1, 40, 64), (1, 6, 8)), 0),
    Case("artificial_tissue:volume", lambda i: tissue((11, 18, 24), (4, 5, 6)), 0),
]
