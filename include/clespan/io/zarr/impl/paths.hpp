#pragma once

// What can be told of a Zarr store without the libraries that read it.

#include <filesystem>
#include <system_error>

#include <clespan/io/impl/axis_names.hpp>

namespace clespan::detail {

inline bool is_zarr_folder(const std::filesystem::path& path) {
  std::error_code absent;
  for (const char* name : {"zarr.json", ".zarray", ".zgroup", ".zattrs"}) {
    if (!path.empty() && std::filesystem::exists(path / name, absent)) return true;
  }
  return false;
}

/// Whether a path has the form IMAGE.zarr/labels/NAME.
inline bool names_zarr_labels(const std::filesystem::path& given) {
  const std::filesystem::path path = given.lexically_normal();
  const std::filesystem::path labels =
      (path.has_filename() ? path : path.parent_path()).parent_path();
  return labels.filename() == "labels" &&
         (upper_case(labels.parent_path().extension().string()) == ".ZARR" ||
          is_zarr_folder(labels.parent_path() / "."));
}

}  // namespace clespan::detail
