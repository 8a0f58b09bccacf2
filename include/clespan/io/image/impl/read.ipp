#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/image/read.hpp>

namespace clespan::detail {

CLESPAN_IO_DECL std::shared_ptr<image_reader> open_image(const image_files& files,
                                                         const image_read_options& options) {
  if (files.paths.empty()) fail<argument_error>({"cannot read an empty list of files"});
  const std::filesystem::path& path = files.paths.front();
  if (is_zarr_folder(path)) return open_as(image_format::zarr, path, options);
  const std::optional<image_format> format = format_of_file(path);
  if (!format) {
    refuse_to_read(path, {"it is not TIFF, LSM, Zarr, NIfTI, NRRD, MHA, MRC, DICOM or PNG"});
  }
  return open_as(*format, path, options);
}

}  // namespace clespan::detail
