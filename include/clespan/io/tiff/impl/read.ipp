#pragma once

#include <filesystem>
#include <memory>

#include <clespan/io/tiff/read.hpp>

// The header alone always has TIFF. clespan::io has the formats that it was built with.
#ifndef CLESPAN_IO_COMPILING_BODIES
#include <clespan/io/tiff/impl/format.hpp>
#endif

namespace clespan::detail {

CLESPAN_IO_DECL std::shared_ptr<image_reader> open_as_tiff(const std::filesystem::path& path,
                                                           const image_read_options& options) {
#ifdef CLESPAN_IO_COMPILING_BODIES
  return open_as(image_format::tiff, path, options);
#else
  return open_tiff(path, options);
#endif
}

}  // namespace clespan::detail
