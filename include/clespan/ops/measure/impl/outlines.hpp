#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/measure/impl/labelled_objects.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

struct object_outlines {
  explicit object_outlines(std::size_t count) : crofton(count), euler_number(count), path(count) {}

  object_values crofton;  // the perimeter in a plane, and the surface in a volume
  object_values euler_number;
  object_values path;  // through the centres of a plane's edge pixels
};

inline constexpr std::size_t crofton_directions = 13;

/// The host's half of kernels/measure/outline.cl, for one spacing.
class outline_format {
 public:
  static constexpr std::size_t words = 36;

  explicit outline_format(const pixel_size& pixel);

  static void add(std::uint32_t* total, const std::uint32_t* part) {
    add_wide(total, part, words / 2, 2);
  }

  void read(const std::uint32_t* record, object_outlines& into, std::size_t object) const;

 private:
  std::array<double, crofton_directions> weights_;
  std::array<double, 3> steps_;
};

/// A record for each object, of which there is one at least, from its pixels in a box.
array_ref count_outlines(const labelled_objects& objects, bool with_path, const dims& origin,
                         const dims& extents);

/// The path is 0 unless it is asked for.
object_outlines measure_outlines(const labelled_objects& objects, bool with_path);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/outlines.ipp>
#endif
