#pragma once

#include <cmath>

#include <clespan/engines/missing.hpp>

namespace clespan::detail {

CLESPAN_DECL bool skips_nan(const array_ref& src, const filter_options& options) {
  return options.skip_nan && (facts(src.type).is_real ||
                              (options.border == border::constant && std::isnan(options.constant)));
}

CLESPAN_DECL void refuse_skip_nan(const operation& op, const array_ref& src,
                                  const filter_options& options) {
  if (skips_nan(src, options)) {
    fail<argument_error>({op.name(),
                          ": skip_nan is set, but this filter cannot leave pixels out; "
                          "fill them first, as a gaussian_blur or median with skip_nan does"});
  }
}

CLESPAN_DECL term average_without_nan(const operation& op, const array_ref& src, pixel_type real,
                                      const filter_options& options, cl_int slack,
                                      local_average average) {
  const bool has_constant = !std::isnan(options.constant);
  const auto averaged = [&](const term& values, double constant) {
    array_ref result = op.temporary(real, src.extents);
    average(stored(op, values), result, {options.border, has_constant ? constant : 0});
    return result;
  };
  const array_ref sums = averaged(formula(src.type, "a == a ? a : 0", {src}), options.constant);
  const array_ref weights = averaged(formula(pixel_type::uint8, "a == a", {src}), 1);
  // Within the rounding of the two sums it is the pixel itself, so a flat image stays flat.
  const double tolerance = std::ldexp(slack, real == pixel_type::float64 ? -52 : -23);
  return formula(real, "b == 1 ? a : fabs(a / b - c) < fabs(c) * d ? c : a / b",
                 {sums, weights, convert(src, real), convert(tolerance, real)});
}

}  // namespace clespan::detail
