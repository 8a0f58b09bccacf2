#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/base/interpolation.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// From 0 to 5. Throws argument_error for a number that names no interpolation.
int spline_order(std::string_view operation, interpolation method);

/// The filter that turns pixels into the coefficients of the spline through them. It has a finite
/// reach, so a NaN stays local, and tiles equal their whole.
class spline_prefilter {
 public:
  spline_prefilter(int order, pixel_type real);

  /// Beyond so many pixels its weights are below the precision of the real type. 0 below order 2.
  [[nodiscard]] std::size_t reach() const { return terms_.empty() ? 0 : terms_.front().reach; }
  [[nodiscard]] std::size_t poles() const { return terms_.size(); }

  /// Adds what kernels::spline_cl needs, but for REAL and the border.
  void define(const operation& op, macros& definitions) const;

  /// Along one axis of a plain buffer of the real type, into another, which may be longer there by
  /// the same number of pixels at each end. A constant border is 0.
  void run(const operation& op, compiled_program& program, const array_ref& src,
           const array_ref& dst, std::size_t axis) const;

 private:
  /// The weights gain * pole^|k|.
  struct decay {
    double pole;
    double gain;
    std::size_t reach;
  };

  std::vector<decay> terms_;  // the slowest first
  pixel_type real_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/spline.ipp>
#endif
