#pragma once

#include <clespan/base/limits.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>
#include <clespan/ops/restoration/unsharp_mask.hpp>

namespace clespan::detail {

CLESPAN_DECL void unsharp_mask(const filter_call& call, axis_values radius, double amount,
                               const unsharp_options& options) {
  constexpr double greatest_amount = 1e6;
  const operation& op = call.op;
  for (const double sigma : radius) require_from_to(op, "radius", sigma, 0, limit::sigma);
  require_from_to(op, "amount", amount, -greatest_amount, greatest_amount);
  call.user->reaches(blur_radii(op, radius), options.border);
  const pixel_type real = call.real_type();
  const array_ref blurred = op.temporary(real, call.src.extents);
  blur(op, call.src, blurred, call.kept(radius),
       {options.border, options.constant, options.skip_nan});
  store(op,
        formula(real, "a + c * (a - b)", {convert(call.src, real), blurred, convert(amount, real)}),
        call.dst);
}

}  // namespace clespan::detail
