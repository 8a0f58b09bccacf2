#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/engines/spline.hpp>
#include <clespan/launch/program_options.hpp>

namespace clespan::detail {

CLESPAN_DECL int spline_order(std::string_view operation, interpolation method) {
  constexpr std::array orders{0, 1, 3, 2, 4, 5};
  const auto number = static_cast<std::size_t>(method);
  if (number >= orders.size())
    fail<argument_error>({operation, ": interpolation is ", number, ", which names none"});
  return orders[number];
}

/// A B-spline at whole distances is a filter, and a polynomial in the second difference. These are
/// its roots: the quintic's (1 26 66 26 1) / 120, for one, is (u^2 + 30 u + 120) / 120.
CLESPAN_DECL std::vector<double> spline_roots(int order) {
  if (order < 2) return {};
  if (order < 4) return {order == 2 ? -8.0 : -6.0};
  const double middle = order == 4 ? -40 : -15;
  const double spread = std::sqrt((middle * middle) - (order == 4 ? 384 : 120));
  return {middle + spread, middle - spread};
}

CLESPAN_DECL spline_prefilter::spline_prefilter(int order, pixel_type real) : real_(real) {
  const std::vector<double> roots = spline_roots(order);
  for (const double root : roots) {
    const double pole = 2 / (root + 2 - std::sqrt(root * (root + 4)));
    double gain = (1 - pole) / (1 + pole);
    for (const double other : roots) gain *= other == root ? 1 : other / (other - root);
    const auto for_floats = static_cast<std::size_t>(std::ceil(-8 / std::log10(-pole)));
    terms_.push_back({pole, gain, for_floats * facts(real).bytes / sizeof(float)});
  }
}

CLESPAN_DECL std::size_t spline_stretch(const operation& op) {
  return op.tuning().resample_columns * op.tuning().resample_rows;
}

CLESPAN_DECL void spline_prefilter::define(const operation& op, macros& definitions) const {
  const auto literal = [&](double value) {
    return real_ == pixel_type::float64 ? literal_of(value) : literal_of(static_cast<float>(value));
  };
  std::string prefix;
  for (const decay& each : terms_) {
    definitions.set(prefix + "POLE", literal(each.pole))
        .set(prefix + "GAIN", literal(each.gain))
        .set(prefix + "REACH", each.reach);
    prefix = "SECOND_";
  }
  definitions.set("STRETCH", spline_stretch(op));
}

CLESPAN_DECL void spline_prefilter::run(const operation& op, compiled_program& program,
                                        const array_ref& src, const array_ref& dst,
                                        std::size_t axis) const {
  static_cast<void>(op.volume_of(dst));  // refuses extents beyond the kernel's 32 bits
  const std::size_t stretch = spline_stretch(op);
  op.run(program, "spline_coefficients", {divide_up(dst.size(), stretch), 4 * reach() * stretch},
         {reads(src), writes(dst), static_cast<cl_long>(dst.size()),
          static_cast<cl_long>(dense_strides(src.extents)[axis]),
          static_cast<cl_int>(src.extents[axis]),
          static_cast<cl_int>((dst.extents[axis] - src.extents[axis]) / 2)});
}

}  // namespace clespan::detail
