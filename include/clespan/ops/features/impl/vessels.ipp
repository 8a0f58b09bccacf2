#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/features/impl/bounds.hpp>
#include <clespan/ops/features/impl/tensor_field.hpp>
#include <clespan/ops/features/vessels.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>

namespace clespan::detail {

/// The Hessians of an image that has pixels, at one scale after another. As in scikit-image, each
/// is two first derivatives in turn, with half the variance each.
class hessian_scales {
 public:
  hessian_scales(const filter_call& call, border mode, double constant)
      : op_(&call.op),
        edge_{mode},
        levelled_(stored(call.op, mode == border::constant
                                      ? convert(call.src, call.real_type()) - constant
                                      : without_offset(call))),
        spare_(call.op.temporary(levelled_.type, levelled_.extents)),
        field_(call) {}

  static axis_weights weights(double sigma, int order) {
    return derivative_weights(sigma / std::numbers::sqrt2, order, derivative_scale::per_pixel);
  }

  /// It holds until the next call.
  const tensor_field& at(double sigma);

  /// A buffer like the elements, which is free until the next call of at().
  [[nodiscard]] const array_ref& spare() const { return spare_; }

 private:
  const operation* op_;
  filter_options edge_;
  array_ref levelled_;
  array_ref spare_;
  tensor_field field_;
};

CLESPAN_DECL const tensor_field& hessian_scales::at(double sigma) {
  const std::array of_order{weights(sigma, 0), weights(sigma, 1)};
  const std::size_t axes = field_.axes;
  const auto derive = [&](const array_ref& from, std::size_t along, const array_ref& into) {
    std::array<axis_weights, 3> xyz{{{1.0}, {1.0}, {1.0}}};
    for (std::size_t axis = 0; axis < axes; ++axis)
      xyz.at(axes - 1 - axis) = of_order.at(axis == along ? 1 : 0);
    filter_separably(*op_, from, into, xyz, edge_);
  };
  for (std::size_t row = 0; row < axes; ++row) {
    derive(levelled_, row, spare_);
    for (std::size_t column = row; column < axes; ++column)
      derive(spare_, column, field_.at(row, column));
  }
  return field_;
}

CLESPAN_DECL void require_scales(const operation& op, std::span<const double> sigmas) {
  require_within(op, "the number of sigmas", static_cast<double>(sigmas.size()), 1,
                 limit::ridge_scales);
  for (const double sigma : sigmas) {
    if (const bool valid = sigma > 0 && sigma <= limit::hessian_sigma; !valid) {
      fail<argument_error>({op.name(), ": one of the sigmas is ", sigma,
                            ", but must be above 0, up to ", limit::hessian_sigma});
    }
  }
}

/// The greatest of the finite values, in a buffer of one, so that the host need not wait for it.
CLESPAN_DECL array_ref greatest_finite(const operation& op, const term& values) {
  array_ref greatest = op.temporary(values.type(), {1});
  reduction(op, finite_values(values), statistic::maximum).into(greatest);
  return greatest;
}

/// The sum of the squared eigenvalues, which is that of the squared elements.
CLESPAN_DECL term squared_norm(const tensor_field& field) {
  constexpr std::array<std::string_view, 3> sums{
      "a * a", "a * a + c * c + 2 * b * b", "a * a + d * d + f * f + 2 * (b * b + c * c + e * e)"};
  return formula(field.elements[0].type, sums.at(field.axes - 1),
                 {field.elements.begin(), field.elements.end()});
}

CLESPAN_DECL void frangi(const filter_call& call, const frangi_options& options) {
  const operation& op = call.op;
  require_scales(op, options.sigmas);
  constexpr double extreme = 1e18;  // whose square a float still holds
  require_within(op, "alpha", options.alpha, 1 / extreme, extreme);
  require_within(op, "beta", options.beta, 1 / extreme, extreme);
  if (options.gamma) {
    require_within(op, "gamma", *options.gamma, 1 / extreme, extreme);
    const double widest = *std::max_element(options.sigmas.begin(), options.sigmas.end());
    call.user->reaches(static_cast<double>(hessian_scales::weights(widest, 1).size() - 1),
                       options.border);
  } else {
    call.user->needs_whole_image();
  }
  const pixel_type real = call.real_type();
  const auto sharpness = [real](double width) {
    return pixel_argument(real, 0.5 / (width * width));
  };
  call.write_as(real, rounding::to_nearest, [&](const array_ref& strongest) {
    hessian_scales hessians(call, options.border, options.constant);
    array_ref four_gamma_squared;
    if (options.gamma)
      four_gamma_squared = upload_reals(op, real, {std::pow(2 * *options.gamma, 2)});
    for (std::size_t k = 0; k < options.sigmas.size(); ++k) {
      const double sigma = options.sigmas[k];
      const double factor = options.scale_normalized ? sigma * sigma : 1;
      const tensor_field& hessian = hessians.at(sigma);
      if (k == 0 && !options.gamma)
        four_gamma_squared = greatest_finite(op, squared_norm(hessian) * (factor * factor));
      hessian.measure(
          op, "frangi_measure",
          {writes(strongest), cl_int{k == 0},
           pixel_argument(real, options.black_ridges ? factor : -factor), sharpness(options.alpha),
           sharpness(options.beta), reads(four_gamma_squared)});
    }
  });
}

CLESPAN_DECL void meijering(const filter_call& call, const meijering_options& options) {
  const operation& op = call.op;
  call.user->needs_whole_image();
  require_scales(op, options.sigmas);
  const double alpha = options.alpha.value_or(1 / static_cast<double>(call.src.extents.size() + 1));
  require_within(op, "alpha", alpha, -1, 1);
  const pixel_type real = call.real_type();
  call.write_as(real, rounding::to_nearest, [&](const array_ref& strongest) {
    hessian_scales hessians(call, options.border, options.constant);
    const array_ref& measures = hessians.spare();
    for (std::size_t k = 0; k < options.sigmas.size(); ++k) {
      hessians.at(options.sigmas[k])
          .measure(op, "meijering_measure",
                   {writes(measures), pixel_argument(real, options.black_ridges ? 1 : -1),
                    pixel_argument(real, alpha)});
      const term share = formula(real, "a > 0 ? a / b[0] : a",
                                 {measures, table_term(greatest_finite(op, measures))});
      store(op, k == 0 ? share : formula(real, "a > b || a != a ? a : b", {share, strongest}),
            strongest);
    }
  });
}

}  // namespace clespan::detail
