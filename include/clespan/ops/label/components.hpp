#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of label_by_value().
struct label_by_value_options {
  /// Along how many axes two neighbours may lie apart: 1, 2 or 3, which gives 6, 18 or 26
  /// neighbours in 3D, and 4, 8 or 8 in 2D.
  whole<int> connectivity = 3;
  /// The value that is in no object. With one that does not occur, every pixel gets a label.
  double background = 0;
};

namespace detail {
void label_by_value(const filter_call& call, const label_by_value_options& options);
void connected_component_labeling(const filter_call& call, connectivity neighbors);
}  // namespace detail

/// Numbers the connected sets of non-zero pixels 1 to n, in the order of each one's first pixel
/// with x fastest; the background is 0. Different non-zero values are not told apart.
/// Throws shape_error if the shapes differ, and argument_error if `dst`'s type cannot hold n.
CLESPAN_OPERATION(connected_component_labeling, (const Src& src),
                  (connectivity neighbors = connectivity::box), batched<std::uint32_t>,
                  detail::connected_component_labeling, src, neighbors);

/// As connected_component_labeling(), but neighbours join only if their values are equal, as in
/// scikit-image's `measure.label`. NaN equals NaN. Also throws argument_error for a connectivity
/// other than 1, 2 or 3.
CLESPAN_OPERATION(label_by_value, (const Src& src), (const label_by_value_options& options = {}),
                  batched<std::uint32_t>, detail::label_by_value, src, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/components.ipp>
#endif
