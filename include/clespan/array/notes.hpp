#pragma once

#include <cstddef>

#include <clespan/array/array_ref.hpp>

namespace clespan::detail {

/// What the kernels that wrote an array found out on the way. It spares the next operation a pass
/// or a wait, and never changes its result. Members without memory are unknown.
struct pixel_notes {
  /// A few values of the array's type, whose finite range is that of its pixels.
  array_ref extremes{};
  /// Of labels that run from 1 to n in each frame, or in the whole: how many objects come before
  /// each frame, and then the count of all, as uint32.
  array_ref objects_before{};
  std::size_t most_objects = 0;  ///< A bound on that count.
  /// Words with a bit for each pixel, which is set at least where the pixel is not 0.
  array_ref foreground{};

  // Of the array that they are about.
  pixel_type type = pixel_type::float32;
  std::size_t pixels = 0;

  [[nodiscard]] bool counts_objects_of(std::size_t frames) const {
    return objects_before.size() == frames + 1;
  }
};

/// Keeps notes with a plain buffer until it is written again. Call it after queueing the last
/// write.
void leave_notes(const array_ref& array, pixel_notes notes);

/// The notes that still hold for an array, if any.
pixel_notes notes_on(const array_ref& array);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/notes.ipp>
#endif
