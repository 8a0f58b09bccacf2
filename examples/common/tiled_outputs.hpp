#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/tiles/whole.hpp>

#include "preview.hpp"

/// As write_preview() of arrays. All processes call it, and the first one's `z` counts.
template <class T>
void write_preview(const std::filesystem::path& path, const clespan::tiled_volume<T, 3>& image,
                   const clespan::tiled_volume<std::uint32_t, 3>& labels, std::size_t z,
                   const clespan::process_group& group) {
  const clespan::shape<3> extents = image.shape();
  picture_sink<T, double> values(extents[1], extents[2]);
  outline_sink outlines(extents[1], extents[2]);
  clespan::pull(image, values, {z, 0, 0});
  clespan::pull(labels, outlines, {z, 0, 0});
  if (group.rank() == 0) write_picture(path, values.picture(), outlines.picture());
}
