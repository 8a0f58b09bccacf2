#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/separable.hpp>

namespace clespan::detail {

/// A Gaussian out to `radius`, scaled to sum to 1.
axis_weights gaussian_weights(double sigma, std::size_t radius);

/// A wide Gaussian as a few passes of about a hundred taps. Each pass leaves the image so smooth
/// that the next need only read every few pixels. No pixel is dropped in between, so the arithmetic
/// is the same wherever an image begins, and tiles equal their whole.
class gaussian_cascade {
 public:
  static constexpr double least_sigma = 64;

  explicit gaussian_cascade(double sigma);

  [[nodiscard]] std::size_t reach() const { return reach_; }

  /// Whether it beats one pass over so many pixels. All extents above the reach get one answer.
  [[nodiscard]] bool pays(std::size_t extent) const;

  /// The plain buffer `src`, blurred along one axis, as floats.
  [[nodiscard]] array_ref run(const operation& op, const array_ref& src, std::size_t axis,
                              const filter_options& options) const;

 private:
  struct pass {
    std::size_t gap;  // between taps
    axis_weights weights;
  };

  /// Down the middle of three axes, into a box of an array.
  [[nodiscard]] array_ref blur_columns(const operation& op, const array_ref& src,
                                       const filter_options& options) const;

  std::vector<pass> passes_;  // the widest first
  std::size_t reach_ = 0;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/gaussian_cascade.ipp>
#endif
