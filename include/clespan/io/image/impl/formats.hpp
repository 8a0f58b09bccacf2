#pragma once

// The formats, and how each is reached if it was built in.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/impl/image_reader.hpp>
#include <clespan/io/impl/image_writer.hpp>
#include <clespan/tiles/regions.hpp>

#ifdef CLESPAN_IO_TIFF
#include <clespan/io/tiff/impl/format.hpp>
#endif
#ifdef CLESPAN_IO_ZARR
#include <clespan/io/zarr/impl/format.hpp>
#endif
#ifdef CLESPAN_IO_ZLIB
#include <clespan/io/flat/impl/format.hpp>
#endif
#ifdef CLESPAN_IO_PNG
#include <clespan/io/png/impl/format.hpp>
#endif
#ifdef CLESPAN_IO_DICOM
#include <clespan/io/dicom/impl/format.hpp>
#endif

namespace clespan::detail {

enum class image_format : std::uint8_t { tiff, zarr, nifti, nrrd, mha, mrc, png, dicom };

/// Null where a format was not built in, or is only read.
struct format_functions {
  std::shared_ptr<image_reader> (*open)(const std::filesystem::path&,
                                        const image_read_options&) = nullptr;
  /// Throws if the plan does not suit the format.
  void (*check)(const image_plan&) = nullptr;
  void (*write)(const image_plan&, const volume_ref&) = nullptr;
  /// Null too if boxes must wait in a draft for `write`.
  std::unique_ptr<image_writer> (*start)(const image_plan&) = nullptr;
  /// Where files say themselves how they belong together.
  std::shared_ptr<image_reader> (*open_series)(const std::filesystem::path& name,
                                               const std::vector<std::filesystem::path>&,
                                               bool is_listed, const image_read_options&) = nullptr;
};

inline format_functions functions_of(image_format format) {
#ifdef CLESPAN_IO_TIFF
  if (format == image_format::tiff) return {open_tiff, check_tiff, write_tiff_volume, start_tiff};
#endif
#ifdef CLESPAN_IO_ZARR
  if (format == image_format::zarr) return {open_zarr, check_zarr, write_zarr, start_zarr};
#endif
#ifdef CLESPAN_IO_ZLIB
  if (format == image_format::nifti) return {open_nifti, check_nifti, write_nifti};
  if (format == image_format::nrrd) return {open_nrrd, check_nrrd, write_nrrd};
  if (format == image_format::mha) return {open_mha, check_mha, write_mha};
  if (format == image_format::mrc) return {open_mrc, check_mrc, write_mrc};
#endif
#ifdef CLESPAN_IO_PNG
  if (format == image_format::png) return {open_png, check_png, write_png};
#endif
#ifdef CLESPAN_IO_DICOM
  if (format == image_format::dicom) return {.open = open_dicom, .open_series = open_dicom_series};
#endif
  static_cast<void>(format);
  return {};
}

/// Why a format that has no functions cannot be used.
inline std::string not_built_in(image_format format) {
  struct needs {
    std::string_view name;
    std::string_view packages;
  };
  constexpr std::string_view zlib = "zlib (Debian: zlib1g-dev)";
  constexpr std::array<needs, 8> all{{
      {"TIFF",
       "libtiff, pugixml and nlohmann-json (Debian: libtiff-dev libpugixml-dev "
       "nlohmann-json3-dev)"},
      {"Zarr",
       "c-blosc, zstd, libdeflate and nlohmann-json (Debian: libblosc-dev libzstd-dev "
       "libdeflate-dev nlohmann-json3-dev)"},
      {"NIfTI", zlib},
      {"NRRD", zlib},
      {"MHA", zlib},
      {"MRC", zlib},
      {"PNG", "libpng (Debian: libpng-dev)"},
      {"DICOM", "GDCM (Debian: libgdcm-dev)"},
  }};
  const needs& own = all.at(static_cast<std::size_t>(format));
  return text({"this program was built without ", own.name, "; install ", own.packages,
               " and build it again"});
}

}  // namespace clespan::detail
