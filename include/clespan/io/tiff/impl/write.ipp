#pragma once

#include <memory>

#include <clespan/io/tiff/write.hpp>

// The header alone always has TIFF. clespan::io has the formats that it was built with.
#if defined(CLESPAN_IO_TIFF) || !defined(CLESPAN_IO_COMPILING_BODIES)
#include <clespan/io/tiff/impl/format.hpp>

namespace clespan::detail {

CLESPAN_IO_DECL void write_as_tiff(const image_plan& plan, const volume_ref& pixels) {
  write_tiff_volume(plan, pixels);
}

CLESPAN_IO_DECL std::unique_ptr<image_writer> start_as_tiff(const image_plan& plan) {
  return start_tiff(plan);
}

}  // namespace clespan::detail

#else

namespace clespan::detail {

CLESPAN_IO_DECL void write_as_tiff(const image_plan& plan, const volume_ref&) {
  plan.refuse({not_built_in(image_format::tiff)});
}

CLESPAN_IO_DECL std::unique_ptr<image_writer> start_as_tiff(const image_plan& plan) {
  plan.refuse({not_built_in(image_format::tiff)});
}

}  // namespace clespan::detail

#endif
