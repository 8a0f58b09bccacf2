#pragma once

#include <algorithm>
#include <limits>

#include <clespan/ops/pointwise/impl/formulas.hpp>
#include <clespan/ops/pointwise/selection.hpp>

namespace clespan::detail {

/// `x` in the type of the output, as copy() converts.
CLESPAN_DECL term as_copied(const call& user, const term& x) {
  return convert(x, user.dst_type(), rounding::toward_zero);
}

/// Converting keeps the order of values, so it can come before a choice by order; but NaN has none.
CLESPAN_DECL void write_extreme(call& user, const term& other, binary which) {
  const term& src = user.values();
  const bool may_be_nan = is_real(src.type()) || (is_real(other.type()) && !other.is_scalar());
  write_pointwise(
      user, may_be_nan ? as_copied(user, combine_as(working_real(user, other), which, src, other))
                       : combine_as(user.dst_type(), which, src, as_copied(user, other)));
}

CLESPAN_DECL void extreme_of_images(call& user, const term& src1, binary which) {
  write_extreme(user, second_input(user, src1), which);
}

CLESPAN_DECL void extreme_with_scalar(call& user, const scalar& value, binary which) {
  if (value.is_nan()) {
    write_pointwise(user, as_copied(user, user.values()));
  } else {
    write_extreme(user, value, which);
  }
}

CLESPAN_DECL void clip(call& user, const scalar& low, const scalar& high) {
  const term& src = user.values();
  const pixel_type type = is_real(src.type()) ? working_real(user, src) : user.dst_type();
  const auto bound = [&](const scalar& given, double none) {
    return convert(given.is_nan() ? scalar(none) : given, type, rounding::toward_zero);
  };
  const term clipped =
      formula(type, "(a < b ? b : a) > c ? c : (a < b ? b : a)",
              {convert(src, type), bound(low, -unbounded), bound(high, unbounded)});
  write_pointwise(user, as_copied(user, clipped));
}

CLESPAN_DECL void keep_masked(call& user, const term& keep) {
  write_pointwise(user, choose(second_input(user, keep), as_copied(user, user.values()), 0));
}

CLESPAN_DECL void mask_label(call& user, const term& labels, const scalar& label) {
  keep_masked(user, is_real(labels.type()) ? magnitude(labels - label) < 0.1 : labels == label);
}

CLESPAN_DECL void replace_value(call& user, const scalar& old_value, const scalar& new_value) {
  const term& src = user.values();
  const term matches =
      old_value.is_nan() ? formula(pixel_type::uint8, "a != a", {src}) : src == old_value;
  write_pointwise(user, choose(matches, as_copied(user, new_value), as_copied(user, src)));
}

CLESPAN_DECL void replace_values(call& user, const term& values) {
  const array_ref table = user.input("table", values);
  if (table.size() == 0) {
    fail<shape_error>({user.op.name(), ": table of shape ", table.extents, " has no values"});
  }
  const term entry = formula(table.type, "b[clamp(a, 0L, c)]",
                             {convert(user.values(), pixel_type::int64, rounding::toward_zero),
                              table_term(table), convert(table.size() - 1, pixel_type::int64)});
  write_pointwise(user, as_copied(user, entry));
}

CLESPAN_DECL void nan_to_num(call& user, const scalar& nan, const scalar& posinf,
                             const scalar& neginf) {
  const term& src = user.values();
  const pixel_type dst = user.dst_type();
  const double largest = dst == pixel_type::float64 ? (std::numeric_limits<double>::max)()
                                                    : (std::numeric_limits<float>::max)();
  const auto finite = [&](const scalar& value) {
    return as_copied(user,
                     is_real(dst) ? scalar(std::clamp(value.real, -largest, largest)) : value);
  };
  const term kept = as_copied(user, src);
  write_pointwise(user, is_real(src.type())
                            ? formula(dst, "isnan(a) ? c : isinf(a) ? (a > 0 ? d : e) : b",
                                      {src, kept, finite(nan), finite(posinf), finite(neginf)})
                            : kept);
}

}  // namespace clespan::detail
