"""The same workloads as clespan_bench, in each library that clespan is compared with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module, metadata
from typing import Any

import numpy as np
from cell_rows import cell_rows
from family_rows import family_rows
from npp import median_5x5
from parameter_rows import parameter_rows

Work = Callable[[], Any]
PROPERTIES = [
    "label",
    "area",
    "bbox",
    "centroid",
    "intensity_mean",
    "intensity_min",
    "intensity_max",
    "intensity_std",
]


@dataclass
class Inputs:
    """NumPy arrays: the ones that clespan_bench ran on."""

    volume: Any
    plane: Any
    snake: Any
    labels: Any
    slab: Any
    stack: Any
    small_plane: Any
    device_name: str

    def resident(self, push: Callable[[Any], Any]) -> list[Any]:
        """The volume, its floats, the plane, the mask, its labels and the snake, after `push`."""
        floats = self.volume.astype("float32")
        mask = (self.volume > 1000).astype("uint8")
        return [push(a) for a in (self.volume, floats, self.plane, mask, self.labels, self.snake)]


@dataclass
class Peer:
    version: str
    rows: dict[str, Work]
    finish: Work
    to_host: Callable[[Any], Any]
    uses_sampler: bool = False


def transfer_rows(inputs: Inputs, push: Callable[[Any], Any]) -> dict[str, Work]:
    host = inputs.volume.astype("float32")
    half = len(host) // 2
    return {
        "push": lambda: push(host),
        "push_box": lambda: push(host[:half, :half, :half]),
        "push_slice": lambda: push(host[:, :, 1]),
    }


def repeat(work: Work) -> None:
    for _ in range(1000):
        work()


def gaussian_rows(ndimage: Any, floats: Any, plane: Any) -> dict[str, Work]:
    return {
        "gauss2": lambda: ndimage.gaussian_filter(floats, 2, mode="nearest"),
        "gauss10": lambda: ndimage.gaussian_filter(floats, 10, mode="nearest"),
        "gauss2_2d": lambda: ndimage.gaussian_filter(plane, 2, mode="nearest"),
    }


def stencil_rows(ndimage: Any, volume: Any, plane: Any) -> dict[str, Work]:
    words = plane.astype("uint16")
    return {
        "max_r2": lambda: ndimage.maximum_filter(volume, 5, mode="nearest"),
        "max_r15": lambda: ndimage.maximum_filter(volume, 31, mode="nearest"),
        "median3d": lambda: ndimage.median_filter(volume, 3, mode="nearest"),
        "median2d_r2": lambda: ndimage.median_filter(words, 5, mode="nearest"),
    }


def geometry_rows(ndimage: Any, floats: Any) -> dict[str, Work]:
    cos, sin = np.cos(0.5), np.sin(0.5)
    turn = np.eye(4)
    turn[1:3, 1:3] = [[cos, -sin], [sin, cos]]
    turn[:3, 3] = (np.eye(3) - turn[:3, :3]).sum(axis=1) * (len(floats) - 1) / 2
    matrix = np.asarray(turn, "float32", like=floats)
    return {
        "rotate": lambda: ndimage.affine_transform(floats, matrix, order=1),
        "transpose_xz": lambda: floats.T.copy(order="C"),
    }


def distance_rows(transform: Callable[..., Any], mask: Any, plane: Any) -> dict[str, Work]:
    background, plane_background = ~mask, plane <= 1000
    one_zero = np.ones_like(mask)
    one_zero[0, 0, 0] = False
    return {
        "edt": lambda: transform(background),
        "with_spacing": lambda: transform(background, sampling=(0.29, 0.1083, 0.1083)),
        "edt_one_zero": lambda: transform(one_zero),
        "edt_2d": lambda: transform(plane_background),
    }


def cupy(inputs: Inputs) -> Peer:
    cp = import_module("cupy")
    ndimage = import_module("cupyx.scipy.ndimage")
    volume, floats, plane, mask, _, snake = inputs.resident(cp.asarray)
    mask, snake = mask.astype(bool), snake.astype(bool)
    small, box, host = cp.ones((64, 64), "float32"), cp.ones((3, 3, 3)), floats.get()
    rows: dict[str, Work] = {
        **gaussian_rows(ndimage, floats, plane),
        **stencil_rows(ndimage, volume, plane),
        **geometry_rows(ndimage, floats),
        **distance_rows(
            partial(ndimage.distance_transform_edt, float64_distances=False),
            mask,
            plane,
        ),
        **parameter_rows(
            ndimage, floats, mask, *map(cp.asarray, (inputs.slab, inputs.small_plane))
        ),
        **transfer_rows(inputs, cp.asarray),
        "pull": lambda: floats.get(out=host),
        "add": lambda: floats + 1,
        "sum": lambda: float(floats.sum()),
        "max_z": lambda: floats.max(0),
        "max_y": lambda: floats.max(1),
        "max_x": lambda: floats.max(2),
        "chain": lambda: cp.sqrt(floats * 2 + 3) * floats > 900,
        "tiny": lambda: repeat(lambda: small + 1),
        "label": lambda: ndimage.label(mask, box)[0],
        "label_snake": lambda: ndimage.label(snake)[0],
    }
    return Peer(cp.__version__, rows, cp.cuda.Device().synchronize, cp.asnumpy)


def measure_objects(measure: Any, objects: Any, volume: Any, *more: str) -> tuple[Any, Any]:
    table = measure.regionprops_table(objects, volume, properties=[*PROPERTIES, *more])
    return table["area"], table["intensity_mean"]


def main_job(package: str, ndimage: Any) -> Callable[..., tuple[Any, Any]]:
    filters, measure = (import_module(f"{package}.{name}") for name in ("filters", "measure"))

    def pipeline(volume: Any, sigma: Any = 2) -> tuple[Any, Any]:
        blurred = ndimage.gaussian_filter(volume, sigma, mode="nearest", output="float32")
        objects = measure.label(blurred > filters.threshold_otsu(blurred))
        return measure_objects(measure, objects, volume)

    return pipeline


def host_rows(
    pipeline: Callable[[Any], tuple[Any, Any]], inputs: Inputs, push: Callable[[Any], Any]
) -> dict[str, Work]:
    """As in rows/frames.hpp."""
    edge, plane = len(inputs.volume), inputs.small_plane

    def film(side: int) -> Work:
        room = len(plane) - side
        starts = [(i * 67 % room, i * 131 % room) for i in range(40)]
        frames = [plane[y : y + side, x : x + side].copy() for y, x in starts]

        def run() -> tuple[Any, ...]:
            tables = [pipeline(push(frames[i % 40])) for i in range(20 * (50 * edge // 512))]
            return tuple(np.concatenate(column) for column in zip(*tables, strict=True))

        return run

    frame = plane[: 4 * edge, : 4 * edge].copy()
    return {
        "pipeline_from_host": lambda: pipeline(push(inputs.volume)),
        "pipeline_frame_from_host": lambda: pipeline(push(frame)),
        "pipeline_film": film(4 * edge),
        "pipeline_small_film": film(edge),
    }


def unmatched_rows(package: str, slab: Any, plane: Any) -> dict[str, Work]:
    """Neither has clespan's definition at the edges, so their outputs are not compared."""
    z, y, x = np.indices((31, 15, 15))
    psf = np.exp(-((z - 15) ** 2) / 50 - ((y - 7) ** 2 + (x - 7) ** 2) / 8)
    psf, floats = np.asarray(psf / psf.sum(), "float32", like=slab), slab.astype("float32")
    deconvolve = import_module(f"{package}.restoration").richardson_lucy
    equalize = import_module(f"{package}.exposure").equalize_adapthist
    return {
        "deconvolve": lambda: deconvolve(floats, psf, 10, clip=False),
        "clahe": lambda: equalize(plane, 64),
    }


def scikit_rows(
    package: str, ndimage: Any, inputs: Inputs, push: Callable[[Any], Any]
) -> dict[str, Work]:
    """cuCIM has scikit-image's interface, so one set of calls serves both."""
    filters, measure = (
        import_module(f"{package}.filters"),
        import_module(f"{package}.measure"),
    )
    volume, floats, plane, mask, labels, snake = inputs.resident(push)
    edge, pipeline = len(volume), main_job(package, ndimage)
    frames = [push(inputs.small_plane[:side, :side].copy()) for side in (4 * edge, edge)]
    mask, snake, labels = mask.astype(bool), snake.astype(bool), labels.astype("int32")

    expand_labels = import_module(f"{package}.segmentation").expand_labels
    distances = (
        import_module("cucim.core.operations.morphology") if package != "skimage" else ndimage
    )
    words = plane.astype("uint16")
    cube = np.ones_like(mask, shape=(3, 3, 3))  # in the arrays' own library
    square = np.ones_like(mask, shape=(5, 5))
    return {
        **gaussian_rows(ndimage, floats, plane),
        **stencil_rows(ndimage, volume, plane),
        **geometry_rows(ndimage, floats),
        **distance_rows(distances.distance_transform_edt, mask, plane),
        "expand": lambda: expand_labels(labels, 10),
        "median3d": lambda: filters.median(volume, cube),
        "median2d_r2": lambda: filters.median(words, square),
        **parameter_rows(ndimage, floats, mask, push(inputs.slab), push(inputs.small_plane)),
        "pipeline": partial(pipeline, volume),
        "pipeline_sigma_1.5": partial(pipeline, volume, 1.5),
        "pipeline_sigma_3": partial(pipeline, volume, 3),
        "pipeline_stack": partial(pipeline, push(inputs.stack), (0.8, 2.5, 2.5)),
        "pipeline_frame": partial(pipeline, frames[0]),
        "pipeline_small_frame": partial(pipeline, frames[1]),
        **host_rows(pipeline, inputs, push),
        **unmatched_rows(package, push(inputs.slab), push(inputs.small_plane)),
        **cell_rows(package, push(inputs.small_plane), push(inputs.slab)),
        **family_rows(package, ndimage, push(inputs.small_plane), push(inputs.slab)),
        "stats_extended": lambda: measure_objects(
            measure, labels, volume, "centroid_weighted", "inertia_tensor_eigvals"
        ),
        "stats_float": lambda: measure_objects(measure, labels, floats),
        "otsu": lambda: floats > filters.threshold_otsu(floats),
        "label": lambda: measure.label(mask),
        "label_snake": lambda: measure.label(snake),
        "stats": lambda: measure_objects(measure, labels, volume),
    }


def cucim(inputs: Inputs) -> Peer:
    cp = import_module("cupy")
    ndimage = import_module("cucim.skimage._vendored.ndimage")
    rows = scikit_rows("cucim.skimage", ndimage, inputs, cp.asarray)
    return Peer(
        import_module("cucim").__version__,
        rows,
        cp.cuda.Device().synchronize,
        cp.asnumpy,
    )


def npp(inputs: Inputs) -> Peer:
    cp = import_module("cupy")
    rows = {"median2d_r2": median_5x5(cp, cp.asarray(inputs.plane, "uint16"))}
    version = f"CUDA {cp.cuda.runtime.runtimeGetVersion()}"
    return Peer(version, rows, cp.cuda.Device().synchronize, cp.asnumpy)


def flood_rows(volume: Any) -> dict[str, Work]:
    ndimage = import_module("scipy.ndimage")
    watershed = import_module("skimage.segmentation").watershed
    reconstruction = import_module("skimage.morphology").reconstruction
    relief = -ndimage.gaussian_filter(volume, 2, mode="nearest", output="float32")
    mask = volume > 1000
    pits = (relief == ndimage.minimum_filter(relief, 3)) & mask
    markers = ndimage.label(pits, np.ones((3, 3, 3)))[0]
    seed = np.maximum(volume, 500) - 500
    return {
        "watershed": lambda: watershed(relief, markers, mask=mask),
        "reconstruction": lambda: reconstruction(seed, volume),
    }


def scikit_image(inputs: Inputs) -> Peer:
    rows = scikit_rows("skimage", import_module("scipy.ndimage"), inputs, lambda a: a)
    rows |= flood_rows(inputs.volume)
    return Peer(metadata.version("scikit-image"), rows, lambda: None, lambda a: a)


def few_seeds(edge: int) -> Any:
    seeds = np.zeros((edge, edge, edge), "uint32")
    for i in range(1, 6):
        seeds[i * 97 % edge, i * 201 % edge, i * 333 % edge] = i
    return seeds


def pyclesperanto(backend: str, inputs: Inputs) -> Peer:
    import_module(f"pyclesperanto_{backend}")
    cle = import_module("pyclesperanto")
    cle.select_backend(backend)
    cle.select_device(inputs.device_name)
    cle.wait_for_kernel_to_finish(True)
    volume, floats, plane, mask, labels, _ = inputs.resident(cle.push)
    small = cle.push(inputs.plane[:64, :64].copy())

    words = cle.push(inputs.plane.astype("uint16"))
    seeds = cle.push(few_seeds(len(inputs.volume)))

    def in_box(operation: Any, image: Any, radius: int) -> Any:
        return operation(image, radius_x=radius, radius_y=radius, radius_z=radius)

    def blur(image: Any, sigma: float) -> Any:
        return cle.gaussian_blur(image, sigma_x=sigma, sigma_y=sigma, sigma_z=sigma)

    def measure_objects(objects: Any) -> tuple[Any, Any]:
        table = cle.labels_statistics(label=objects, intensity=volume)
        return table["area"], table["mean_intensity"]

    # The snake is left out: it takes this library one pass for each pixel of its length.
    rows: dict[str, Work] = {
        **transfer_rows(inputs, cle.push),
        "pull": lambda: cle.pull(floats),
        "pipeline": lambda: measure_objects(
            cle.connected_component_labeling(cle.threshold_otsu(blur(volume, 2)))
        ),
        "gauss2": lambda: blur(floats, 2),
        "gauss10": lambda: blur(floats, 10),
        "gauss2_2d": lambda: blur(plane, 2),
        "max_r2": lambda: in_box(cle.maximum_filter, volume, 2),
        "max_r15": lambda: in_box(cle.maximum_filter, volume, 15),
        "median3d": lambda: in_box(cle.median, volume, 1),
        "median2d_r2": lambda: cle.median(words, radius_x=2, radius_y=2, radius_z=0),
        "rotate": lambda: cle.rotate(floats, angle_z=90 / np.pi, interpolate=True),
        "transpose_xz": lambda: cle.transpose_xz(floats),
        "otsu": lambda: cle.threshold_otsu(floats),
        "label": lambda: cle.connected_component_labeling(mask),
        "stats": lambda: measure_objects(labels),
        "voronoi_otsu": lambda: cle.voronoi_otsu_labeling(volume, spot_sigma=2, outline_sigma=2),
        "dilate_labels": lambda: cle.dilate_labels(labels, radius=10),
        "voronoi_few_seeds": lambda: cle.extend_labeling_via_voronoi(seeds),
        "add": lambda: cle.add_image_and_scalar(floats, scalar=1),
        "sum": lambda: cle.sum_of_all_pixels(floats),
        "max_z": lambda: cle.maximum_z_projection(floats),
        "max_y": lambda: cle.maximum_y_projection(floats),
        "max_x": lambda: cle.maximum_x_projection(floats),
        "chain": lambda: cle.square_root(floats * 2 + 3) * floats > 900,
        "tiny": lambda: repeat(lambda: cle.add_image_and_scalar(small, scalar=1)),
    }
    if backend == "cuda":
        del rows["rotate"]  # it cannot interpolate, and takes the nearest pixel
    return Peer(cle.__version__, rows, lambda: None, np.asarray, uses_sampler=True)


PEERS: dict[str, Callable[[Inputs], Peer]] = {
    "cuCIM": cucim,
    "CuPy": cupy,
    "NPP": npp,
    "pyclesperanto": partial(pyclesperanto, "opencl"),
    "pyclesperanto-cuda": partial(pyclesperanto, "cuda"),
    "scikit-image": scikit_image,
}
