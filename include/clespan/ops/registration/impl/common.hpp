#pragma once

// What the ways of registering share, those of fft.hpp too.

#include <cstddef>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// An int4 of up to three values, x first, with `otherwise` for the axes that they lack.
argument xyz_argument(const dims& values, cl_int otherwise, std::size_t fourth = 0);

/// Brings pixels of any type, offset and scale to a mean of 0 and a deviation of 1, without a wait.
class standard_scale {
 public:
  /// From the finite ones of `pixels`.
  standard_scale(const operation& op, const array_ref& pixels);

  /// A new buffer of `real`, with NaN for what is not finite.
  [[nodiscard]] array_ref of(const array_ref& pixels, pixel_type real = pixel_type::float32) const;

 private:
  const operation* op_;
  array_ref mean_;
  array_ref deviation_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/registration/impl/common.ipp>
#endif
