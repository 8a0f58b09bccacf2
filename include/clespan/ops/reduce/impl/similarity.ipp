#pragma once

#include <limits>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/similarity.hpp>

namespace clespan::detail {

CLESPAN_DECL bool array_equal(call& call, const term& other) {
  call.needs_whole_image();
  return call.extents() == other.extents() && real_sum(call.op, call.values() != other) == 0;
}

CLESPAN_DECL double mean_squared_error(call& call, const term& other) {
  call.needs_whole_image();
  require_shape(call.op.name(), "src1", other.extents(), call.extents());
  require_pixels(call.op, call.extents());
  const term& own = call.values();
  const pixel_type real = widest_real(call.op);
  const bool are_integers = !is_real(own.type()) && !is_real(other.type());
  const term error =
      are_integers ? convert(own - other, real) : convert(own, real) - convert(other, real);
  if (!are_integers) {
    return reduction(call.op, error * error, statistic::mean).skip_nan().real_number();
  }
  return real_sum(call.op, error * error) / static_cast<double>(dense_bytes(call.extents(), 1));
}

CLESPAN_DECL double jaccard_index(call& call, const term& other) {
  call.needs_whole_image();
  require_shape(call.op.name(), "src1", other.extents(), call.extents());
  const double either = real_sum(call.op, call.values() || other);
  if (either == 0) return std::numeric_limits<double>::quiet_NaN();
  return real_sum(call.op, call.values() && other) / either;
}

}  // namespace clespan::detail
