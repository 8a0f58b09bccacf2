#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/base/border.hpp>
#include <clespan/engines/spline.hpp>

namespace clespan::detail {

/// What lies outside an image that is interpolated. See affine_options.
struct surroundings {
  clespan::border border = clespan::border::constant;
  double constant = 0;
  bool ends_at_centers = false;

  /// Whether there is the constant beyond the outermost centres, or the image again.
  [[nodiscard]] bool cuts() const { return ends_at_centers && border == border::constant; }
  [[nodiscard]] bool repeats() const { return ends_at_centers && border == border::wrap; }
  /// What the taps around a position see.
  [[nodiscard]] clespan::border for_taps() const {
    return cuts() || repeats() ? border::mirror : border;
  }
};

/// Throws argument_error if a spline of that order would go through a constant that is not finite.
void require_interpolable(std::string_view operation, int order, const surroundings& outside);

/// Sets up a kernel that follows taps.cl: first build() its program, then prepare() its source.
class interpolator {
 public:
  struct choices {
    int order = 0;
    surroundings outside;
    pixel_type real = pixel_type::float32;
    bool rounds = false;     // a pixel that is merely selected, in place of truncating it
    bool prefilters = true;  // or else the source holds a spline's coefficients already
  };

  /// `src` is a plain buffer with pixels.
  interpolator(const operation& op, array_ref src, pixel_type dst, const choices& how);

  /// `define` adds what that kernel alone needs.
  [[nodiscard]] compiled_program& build(const kernel_source& kernel,
                                        function_ref<void(macros&)> define) const;

  /// What the kernel reads. That is the source, or else a spline's coefficients along the axes that
  /// are not `exact`, x first, with margin() more at each end of those.
  [[nodiscard]] array_ref prepare(compiled_program& program, const std::array<cl_int, 4>& exact);

  /// Coefficients settle only some pixels beyond an edge that is repeated or filled.
  [[nodiscard]] std::size_t margin() const;

  [[nodiscard]] argument fill() const;

  /// About how many steps a sample of a volume takes.
  [[nodiscard]] std::uint64_t steps() const;

 private:
  [[nodiscard]] double constant() const;
  /// With one pole, the kernel can work out the coefficients beyond a constant border.
  [[nodiscard]] bool has_tail() const;

  const operation* op_;
  array_ref src_;
  pixel_type dst_;
  choices how_;
  spline_prefilter prefilter_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/interpolator.ipp>
#endif
