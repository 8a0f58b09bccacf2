#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/image/write.hpp>

namespace clespan::detail {

/// Whether a path has the form IMAGE.zarr/labels/NAME.
inline bool names_zarr_labels(const std::filesystem::path& path) {
  const std::filesystem::path labels =
      (path.has_filename() ? path : path.parent_path()).parent_path();
  return labels.filename() == "labels" &&
         (format_by_name(labels.parent_path()) == image_format::zarr ||
          is_zarr_folder(labels.parent_path()));
}

inline image_format format_to_write(const std::filesystem::path& path) {
  std::optional<image_format> format = format_by_name(path);
  if (!format && names_zarr_labels(path)) format = image_format::zarr;
  if (!format || format == image_format::dicom) {
    fail<argument_error>(
        {"cannot write '", path.string(),
         "': its name must end in .tif, .zarr, .nii, .nii.gz, .nrrd, .mha, .mrc or .png"});
  }
  if (functions_of(*format).write == nullptr) {
    fail<io_error>({"cannot write '", path.string(), "': ", not_built_in(*format)});
  }
  return *format;
}

CLESPAN_IO_DECL void require_writer(const std::filesystem::path& path) { format_to_write(path); }

CLESPAN_IO_DECL void write_planned(const image_plan& plan, const volume_ref& pixels) {
  functions_of(format_to_write(plan.path)).write(plan, pixels);
}

CLESPAN_IO_DECL std::unique_ptr<image_writer> start_planned(const image_plan& plan) {
  return functions_of(format_to_write(plan.path)).start(plan);
}

}  // namespace clespan::detail
