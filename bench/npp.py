"""NVIDIA's NPP, called on CuPy's arrays."""

import ctypes
from collections.abc import Callable
from typing import Any

INT = ctypes.c_int


class Pair(ctypes.Structure):
    _fields_ = (("x", INT), ("y", INT))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", INT),
        ("multiprocessors", INT),
        ("threads_per_multiprocessor", INT),
        ("threads_per_block", INT),
        ("shared_bytes_per_block", ctypes.c_size_t),
        ("major", INT),
        ("minor", INT),
        ("flags", ctypes.c_uint),
        ("reserved", INT),
    )


def median_5x5(cp: Any, pixels: Any) -> Callable[[], Any]:
    """NPP has no border here, so its input is padded beforehand, which is not timed."""
    library = ctypes.CDLL("libnppif.so")
    card = cp.cuda.runtime.getDeviceProperties(0)
    limits = ["multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock"]
    limits += ["sharedMemPerBlock", "major", "minor"]
    context = StreamContext(None, 0, *(card[name] for name in limits))
    size, window, needed = Pair(*pixels.shape[::-1]), Pair(5, 5), ctypes.c_uint()
    library.nppiFilterMedianGetBufferSize_16u_C1R_Ctx(size, window, ctypes.byref(needed), context)
    scratch, padded = cp.empty(needed.value + 1, "uint8"), cp.pad(pixels, 2, mode="edge")

    def rows(array: Any) -> tuple[ctypes.c_void_p, int]:
        return ctypes.c_void_p(array.data.ptr), array.strides[0]

    def run() -> Any:
        result = cp.empty_like(pixels)
        status = library.nppiFilterMedian_16u_C1R_Ctx(
            *rows(padded[2:, 2:]),
            *rows(result),
            size,
            window,
            Pair(2, 2),
            rows(scratch)[0],
            context,
        )
        if status != 0:
            raise RuntimeError(f"NPP's median failed with status {status}")
        return result

    return run
