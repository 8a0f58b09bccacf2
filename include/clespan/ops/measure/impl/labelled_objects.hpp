#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// A number for each object, in the order of the ranks from 1 on.
using object_values = std::vector<double>;

/// The objects of one label image, as every measurement needs them.
struct labelled_objects {
  labelled_objects(const operation& on, const array_ref& labels, const pixel_size& size);

  [[nodiscard]] std::size_t count() const { return index.count(); }

  /// Of a plain buffer in the labels' shape.
  [[nodiscard]] std::vector<label_statistics<3>> statistics(const array_ref& values) const;

  /// Each pixel's entry in a vector of reals, or 0 on the background.
  [[nodiscard]] term spread(const object_values& values, pixel_type real) const;

  /// The raster indices of each object's pixels at which `chosen`, which is 0 on the background,
  /// is not 0.
  [[nodiscard]] object_lists places(const term& chosen) const;

  const operation& op;
  const pixel_size& pixel;  // of the whole image
  label_index index;
  array_ref ranks;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/labelled_objects.ipp>
#endif
