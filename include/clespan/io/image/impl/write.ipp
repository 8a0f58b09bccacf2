#pragma once

#include <memory>
#include <optional>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/image/write.hpp>

namespace clespan::detail {

inline format_functions writer_for(const image_plan& plan) {
  const std::optional<image_format> format = format_by_name(plan.path);
  if (!format || format == image_format::dicom) {
    plan.refuse<argument_error>(
        {"its name must end in .tif, .zarr, .nii, .nii.gz, .nrrd, .mha, .mrc or .png"});
  }
  const format_functions functions = functions_of(*format);
  if (functions.write == nullptr) plan.refuse({not_built_in(*format)});
  return functions;
}

CLESPAN_IO_DECL void write_planned(const image_plan& plan, const volume_ref& pixels) {
  writer_for(plan).write(plan, pixels);
}

CLESPAN_IO_DECL std::unique_ptr<image_writer> start_planned(const image_plan& plan) {
  return writer_for(plan).start(plan);
}

}  // namespace clespan::detail
