"""The workloads that have a target: the least ratio to the fastest peer, and the bytes that the
work must read and write on the device for each voxel of V (0 where that says nothing)."""

from typing import NamedTuple


class Target(NamedTuple):
    ratio: float
    bytes_per_voxel: float = 0


GPU_TARGETS = {
    "pipeline": Target(25, 30),
    "gauss2": Target(5, 8),
    "gauss10": Target(8, 8),
    "gauss2_2d": Target(3, 4),
    "otsu": Target(6, 13),
    "label": Target(12, 5),
    "label_snake": Target(10),
    "stats": Target(25, 6),
    "add": Target(1.7, 8),
    "chain": Target(10, 5),
    "max_r2": Target(5, 4),
    "max_r15": Target(6, 4),
    "median3d": Target(5, 4),
    "median2d_r2": Target(2, 2),
    "sum": Target(1, 4),
    "max_z": Target(1.3, 4),
    "rotate": Target(1.5, 8),
    "edt": Target(2, 5),
    "expand": Target(4, 8),
    "voronoi_otsu": Target(30, 6),
    "push": Target(3),
    "pull": Target(1.7),
    "push_box": Target(3),
    "push_slice": Target(2),
    "tiny": Target(1.5),
    "pipeline_sigma_1.5": Target(20),
    "pipeline_sigma_3": Target(20),
    "pipeline_stack": Target(20),
    "pipeline_from_host": Target(9),
    "pipeline_frame": Target(12),
    "pipeline_frame_from_host": Target(7),
    "pipeline_small_frame": Target(15),
    "pipeline_film": Target(12),
    "pipeline_small_film": Target(50),
    "with_sigma_1.5": Target(5.5),
    "with_sigma_2.3": Target(5.5),
    "with_sigma_1_2_2": Target(5.5),
    "with_sigma_50": Target(6),
    "with_median_3": Target(6),
    "with_median_3_float": Target(3),
    "with_median_7": Target(80),
    "with_median_15": Target(250),
    "with_median_disk_2": Target(2),
    "with_median_disk_10": Target(80),
    "with_median_cube_2": Target(8),
    "with_median_ball_1": Target(3),
    "with_mean_3": Target(3),
    "with_top_hat_disk_15": Target(12),
    "with_top_hat_ball_5": Target(12),
    "with_opening_ball_3": Target(40),
    "with_dilation_ball_1": Target(8),
    "with_convolve_7": Target(6),
    "with_convolve_15": Target(6),
    "with_sobel": Target(15),
    "with_isotropic": Target(2),
    "with_spacing": Target(3),
    "stats_float": Target(20),
    "stats_extended": Target(12),
    "clahe": Target(30),
    "deconvolve": Target(4),
}

WITH_CUCIM = (
    "li li_float triangle isodata multiotsu local niblack sauvola hysteresis rolling_ball "
    "flat_field adapthist match match_float gray stains outline hull moments median outline_3d "
    "hull_3d peaks blobs"
)
ONLY_ON_THE_HOST = "texture pearson overlaps compact lines"
GPU_TARGETS |= {f"cell_{name}": Target(5) for name in WITH_CUCIM.split()}
GPU_TARGETS |= {f"cell_{name}": Target(50) for name in ONLY_ON_THE_HOST.split()}

CPU_TARGETS = {"pipeline": Target(5, 30)}

# The most that a worst case may take, as a multiple of its ordinary row.
WORST_CASES = {
    "label_noise": ("label", 10),
    "stats_one_object": ("stats", 3),
    "split_nuclei": ("pipeline", 8),
}

# The most that another shape, type or size may cost for each byte or tap.
GENERAL_LIMIT = 1.5
