#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <clespan/ops/reduce/sums.hpp>

namespace clespan::detail {

CLESPAN_DECL double real_statistic(std::string_view name, const term& src, statistic kind,
                                   std::size_t ddof) {
  const operation op(name, src.anchor());
  return reduction(op, src, kind, ddof).real_number();
}

CLESPAN_DECL double real_sum(const operation& op, const term& values) {
  const std::size_t count = dense_bytes(values.extents(), 1);
  if (is_real(values.type())) return reduction(op, values, statistic::sum).real_number();
  if (facts(values.type()).bytes <= 2 || count == 0) {
    return static_cast<double>(reduction(op, values, statistic::sum).number<std::int64_t>());
  }
  return reduction(op, values, statistic::mean).real_number() * static_cast<double>(count);
}

CLESPAN_DECL void center_of_mass(const term& src, double* centre) {
  const operation op("center_of_mass", src.anchor());
  require_pixels(op, src.extents());
  const pixel_type real = widest_real(op);
  const double mass = real_sum(op, src);
  const std::size_t rank = src.extents().size();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const term moments = convert(src, real) * convert(coordinate_term(rank - 1 - axis), real);
    centre[axis] =
        mass == 0 ? std::numeric_limits<double>::quiet_NaN() : real_sum(op, moments) / mass;
  }
}

}  // namespace clespan::detail
