#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include <clespan/ops/pointwise/selection.hpp>

namespace clespan::detail {

CLESPAN_DECL term make_extremum(const pointwise_call& call) {
  const bool has_scalar = call[1].is_scalar();
  const rounding mode = has_scalar ? rounding::to_nearest : rounding::toward_zero;
  if (has_scalar && call[1].node().value.is_nan()) return convert(call[0], call.dst, mode);
  const bool has_reals = is_real(call[0].type()) || (is_real(call[1].type()) && !has_scalar);
  return convert(combine_as(has_reals ? call.real : call.dst, call.how.relation, call[0], call[1]),
                 call.dst, mode);
}

CLESPAN_DECL term make_clipped(const pointwise_call& call) {
  const pixel_type type = is_real(call[0].type()) ? call.real : call.dst;
  const auto bound = [&](const term& given, double none) {
    return convert(given.node().value.is_nan() ? none : given, type, rounding::toward_zero);
  };
  const term clipped =
      formula(type, "(a < b ? b : a) > c ? c : (a < b ? b : a)",
              {convert(call[0], type), bound(call[1], -unbounded), bound(call[2], unbounded)});
  return convert(clipped, call.dst, rounding::toward_zero);
}

CLESPAN_DECL term make_masked(const pointwise_call& call) {
  return choose(call[1], call.copied(0), 0);
}

CLESPAN_DECL term make_label_masked(const pointwise_call& call) {
  return choose(is_real(call[1].type()) ? magnitude(call[1] - call[2]) < 0.1 : call[1] == call[2],
                call.copied(0), 0);
}

CLESPAN_DECL term make_replaced(const pointwise_call& call) {
  return choose(call[0] == call[1], call.copied(2), call.copied(0));
}

CLESPAN_DECL term make_looked_up(const pointwise_call& call) {
  const array_ref& table = call[1].node().array;
  if (table.size() == 0) {
    fail<shape_error>({call.how.name, ": table of shape ", table.extents, " has no values"});
  }
  const term entry = formula(table.type, "b[clamp(a, 0L, c)]",
                             {convert(call[0], pixel_type::int64, rounding::toward_zero), call[1],
                              convert(table.size() - 1, pixel_type::int64)});
  return convert(entry, call.dst, rounding::toward_zero);
}

CLESPAN_DECL term make_finite(const pointwise_call& call) {
  if (!is_real(call[0].type())) return call.copied(0);
  const double largest = call.dst == pixel_type::float64 ? (std::numeric_limits<double>::max)()
                                                         : (std::numeric_limits<float>::max)();
  const auto finite = [&](std::size_t index) {
    const scalar& value = call[index].node().value;
    return is_real(call.dst) ? convert(std::clamp(value.real, -largest, largest), call.dst)
                             : call.copied(index);
  };
  return formula(call.dst, "isnan(a) ? c : isinf(a) ? (a > 0 ? d : e) : b",
                 {call[0], call.copied(0), finite(1), finite(2), finite(3)});
}

}  // namespace clespan::detail
