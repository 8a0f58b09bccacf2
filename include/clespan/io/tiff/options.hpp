#pragma once

/// @file
/// The options of all images, under the names that go with the TIFF functions.

#include <clespan/io/options.hpp>

namespace clespan {

using tiff_info = image_info;                    ///< What read_tiff_info() returns.
using tiff_read_options = image_read_options;    ///< What read_tiff() takes.
using tiff_write_options = image_write_options;  ///< What write_tiff() takes.
using tiff_compression = image_compression;      ///< A TIFF file has `none` or `deflate`.

}  // namespace clespan
