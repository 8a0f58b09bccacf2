#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <clespan/engines/border.hpp>
#include <clespan/engines/interpolator.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/kernels/transform.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_interpolable(std::string_view operation, int order,
                                       const surroundings& outside) {
  if (order > 1 && outside.for_taps() == border::constant && !std::isfinite(outside.constant)) {
    fail<argument_error>(
        {operation, ": constant is ", outside.constant, ", but a spline needs a finite one"});
  }
}

CLESPAN_DECL interpolator::interpolator(const operation& op, array_ref src, pixel_type dst,
                                        const choices& how)
    : op_(&op),
      src_(std::move(src)),
      dst_(dst),
      how_(how),
      prefilter_(how.prefilters ? how.order : 0, how.real) {
  // The spline is that of the pixels less the constant, which has zeros around it.
  const double level = how.order > 1 && !how.outside.cuts() ? constant() : 0;
  if (level != 0 || (prefilter_.poles() > 0 && src_.type != how.real))
    src_ = stored(op, convert(src_, how.real) - level);
}

CLESPAN_DECL double interpolator::constant() const {
  return how_.outside.border == border::constant ? how_.outside.constant : 0;
}

CLESPAN_DECL bool interpolator::has_tail() const {
  return how_.outside.for_taps() == border::constant && prefilter_.poles() == 1;
}

CLESPAN_DECL std::size_t interpolator::margin() const {
  const border edge = how_.outside.for_taps();
  const bool settles = edge == border::nearest || edge == border::constant;
  return settles && !has_tail() ? prefilter_.reach() : 0;
}

CLESPAN_DECL argument interpolator::fill() const {
  return pixel_argument(how_.order == 0 ? dst_ : how_.real, constant());
}

CLESPAN_DECL std::uint64_t interpolator::steps() const {
  const auto taps = static_cast<std::uint64_t>(how_.order) + 1;
  return taps * taps * taps;
}

CLESPAN_DECL compiled_program& interpolator::build(const kernel_source& kernel,
                                                   function_ref<void(macros&)> define) const {
  macros definitions = border_macros(how_.outside.for_taps());
  define(definitions);
  constexpr int tail = 14;  // pixels beyond the edge at which a spline of one pole counts as 0
  definitions.type("SRC", src_.type)
      .type("DST", dst_)
      .type("REAL", how_.order == 0 ? pixel_type::float32 : how_.real);
  definitions.set("CUTS", how_.outside.cuts())
      .set("REPEATS", how_.outside.repeats())
      .set("HAS_FILL", constant() != 0);
  definitions.set("ORDER", how_.order)
      .set("TAIL", has_tail() ? tail : 0)
      .set("ROUNDS", how_.rounds && is_real(src_.type));
  prefilter_.define(*op_, definitions);
  return op_->build({&kernels::border_cl, &kernels::spline_cl, &kernels::taps_cl, &kernel},
                    definitions);
}

CLESPAN_DECL array_ref interpolator::prepare(compiled_program& program,
                                             const std::array<cl_int, 4>& exact) {
  array_ref src = std::exchange(src_, {});  // so that no more than two such arrays live at once
  const std::size_t rank = src.extents.size();
  for (std::size_t k = 0; k < rank && prefilter_.poles() > 0; ++k) {
    if (exact[k] != 0) continue;
    dims extents = src.extents;
    extents[rank - 1 - k] += 2 * margin();
    const array_ref coefficients = op_->temporary(src.type, extents);
    prefilter_.run(*op_, program, src, coefficients, rank - 1 - k);
    src = coefficients;
  }
  return src;
}

}  // namespace clespan::detail
