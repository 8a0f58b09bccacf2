#pragma once

#include <limits>

#include <clespan/ops/reduce/similarity.hpp>

namespace clespan::detail {

CLESPAN_DECL bool array_equal(const term& a, const term& b) {
  if (a.extents() != b.extents()) return false;
  return real_sum(operation("array_equal", a.anchor()), a != b) == 0;
}

CLESPAN_DECL double mean_squared_error(const term& a, const term& b) {
  const operation op("mean_squared_error", a.anchor());
  require_shape(op.name(), "src1", b.extents(), a.extents());
  const pixel_type real = widest_real(op);
  const bool are_integers = !is_real(a.type()) && !is_real(b.type());
  const term error = are_integers ? convert(a - b, real) : convert(a, real) - convert(b, real);
  require_pixels(op, a.extents());
  return real_sum(op, error * error) / static_cast<double>(dense_bytes(a.extents(), 1));
}

CLESPAN_DECL double jaccard_index(const term& a, const term& b) {
  const operation op("jaccard_index", a.anchor());
  require_shape(op.name(), "src1", b.extents(), a.extents());
  const double either = real_sum(op, a || b);
  return either == 0 ? std::numeric_limits<double>::quiet_NaN() : real_sum(op, a && b) / either;
}

}  // namespace clespan::detail
