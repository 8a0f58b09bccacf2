import re
import shutil
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.errors import ConanException
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rename, rmdir

OPENCL = "2023.12.14"  # the loader requires both kinds of header at its own version
REQUIRED = [
    f"opencl-headers/{OPENCL}",
    f"opencl-clhpp-headers/{OPENCL}",
    f"opencl-icd-loader/{OPENCL}",
    "mdspan/0.6.0",
]
JSON = "nlohmann_json/[>=3.11 <4]"
ZLIB = "zlib/[>=1.2.11 <2]"
OPTIONAL = {
    "with_clij": [],
    "with_dicom": ["gdcm/[>=3.0 <4]"],
    "with_dlpack": ["dlpack/[>=0.6 <2]"],
    "with_itk": ["itk/[>=5.1 <6]"],
    "with_mpi": ["openmpi/[>=4.1 <5]"],
    "with_opencv": ["opencv/[>=4.5 <5]"],
    "with_png": ["libpng/[>=1.6 <2]", ZLIB],
    "with_scans": ["bzip2/[>=1.0 <2]", ZLIB],
    "with_tiff": ["libtiff/[>=4.5 <5]", "pugixml/[>=1.13 <2]", JSON],
    "with_zarr": ["c-blosc/[>=1.21 <2]", "libdeflate/[>=1.14 <2]", "zstd/[>=1.5 <2]", JSON],
}


class Clespan(ConanFile):
    name = "clespan"
    description = "GPU image processing for C++20 on OpenCL"
    license = "BSD-3-Clause"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    options: ClassVar[Any] = {option: [True, False] for option in OPTIONAL}
    default_options: ClassVar = {option: option == "with_clij" for option in OPTIONAL}
    no_copy_source = True

    def _checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        project = (self._checkout() / "CMakeLists.txt").read_text(encoding="utf-8")
        self.version = re.findall(r"project\(clespan VERSION (\S+)", project)[0]

    def export_sources(self) -> None:
        for name in "CMakeLists.txt", "LICENSE":
            shutil.copy(self._checkout() / name, self.export_sources_folder)
        for name in "cmake", "include", "kernels":
            destination = Path(self.export_sources_folder, name)
            copy(self, "*", self._checkout() / name, destination, excludes=("conan/*", "vcpkg/*"))

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        chosen = [name for name in OPTIONAL if self.options.get_safe(name)]
        for reference in REQUIRED + sorted({each for name in chosen for each in OPTIONAL[name]}):
            self.requires(reference)

    def package_id(self) -> None:
        self.info.settings.clear()
        self.info.requires.clear()

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(
            CLESPAN_BUILD_TESTS=False,
            CLESPAN_BUILD_EXAMPLES=False,
            CLESPAN_WITH_CLIJ=bool(self.options.get_safe("with_clij")),
            CMAKE_REQUIRE_FIND_PACKAGE_mdspan=True,
        )
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        if self.options.get_safe("with_clij") and not (package / "include/clespan/clij").is_dir():
            raise ConanException("the CLIJ kernels could not be fetched; see the option with_clij")
        rename(self, str(package / "share/licenses/clespan"), str(package / "licenses"))
        rmdir(self, str(package / "share/licenses"))

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # The package's own config file, which also defines clespan_embed_kernels.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/clespan"]
