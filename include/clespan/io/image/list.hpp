#pragma once

#include <filesystem>
#include <vector>

#include <clespan/io/impl/config.hpp>

namespace clespan {

/// The separate images in a folder, in natural order: its Zarr stores, and its files that have the
/// ending of an image. A folder that is a Zarr store or holds DICOM files is one image, and gives
/// itself. Hidden files are left out, and no file is decoded. Throws io_error.
[[nodiscard]] CLESPAN_IO_DECL std::vector<std::filesystem::path> list_images(
    const std::filesystem::path& folder);

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/image/impl/list.ipp>
#endif
