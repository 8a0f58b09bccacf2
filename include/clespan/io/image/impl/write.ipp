#pragma once

#include <filesystem>
#include <memory>

#include <clespan/io/file.hpp>
#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/image/write.hpp>
#include <clespan/io/impl/drafted_writer.hpp>

namespace clespan::detail {

inline image_format format_to_write(const std::filesystem::path& path) {
  if (names_zarr_labels(path)) return image_format::zarr;
  const known_ending* ending = ending_of(path);
  if (ending == nullptr || !ending->is_written) {
    fail<argument_error>(
        {"cannot write '", path.string(),
         "': its name must end in .tif, .zarr, .nii, .nii.gz, .nrrd, .mha, .mrc or .png"});
  }
  return ending->format;
}

inline format_functions writer_of(const image_plan& plan) {
  const image_format format = format_to_write(plan.path);
  if (functions_of(format).write == nullptr) plan.refuse({not_built_in(format)});
  return functions_of(format);
}

CLESPAN_IO_DECL void check_planned(const image_plan& plan) {
  writer_of(plan).check(plan);
  if (format_to_write(plan.path) != image_format::zarr) require_writable(plan.path);
}

CLESPAN_IO_DECL bool is_shared_format(const std::filesystem::path& path) {
  return format_to_write(path) == image_format::zarr;
}

CLESPAN_IO_DECL void write_planned(const image_plan& plan, const volume_ref& pixels) {
  writer_of(plan).write(plan, pixels);
}

CLESPAN_IO_DECL std::unique_ptr<image_writer> start_planned(const image_plan& plan) {
  const format_functions format = writer_of(plan);
  if (format.start != nullptr) return format.start(plan);
  format.check(plan);
  return std::make_unique<drafted_writer>(plan, format.write);
}

}  // namespace clespan::detail
