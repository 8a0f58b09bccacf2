#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/sweep.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/kernels/filter.hpp>

namespace clespan::detail {

enum class box_statistic : std::uint8_t { minimum, maximum, mean };

/// The passes over a box, between plain buffers of one pixel type.
class box_passes {
 public:
  box_passes(const operation& op, pixel_type type, box_statistic statistic,
             const filter_options& options);

  /// `axis` counts from x, and `window` has at least 2 pixels. For a mean, each value of `src` is
  /// the sum of `summed` pixels, and the new sums are divided by `divide_by`.
  void run(const array_ref& src, const array_ref& dst, std::size_t axis, axis_window window,
           double summed, double divide_by) const;

 private:
  static std::size_t tile_pixels(const operation& op, pixel_type type);

  static double neutral_value(pixel_type type, box_statistic statistic);

  [[nodiscard]] compiled_program& build(pixel_type type, box_statistic statistic,
                                        border mode) const;

  const operation* op_;
  std::size_t rounds_;
  std::size_t lanes_;  // neighbouring lines that one load serves
  std::size_t tile_;
  compiled_program* program_;
  argument neutral_;
  double constant_;
};

/// The statistic of the box with `radii` (along x, y and z) around each pixel of the plain buffer
/// `src`, into any array of its shape. Extremes skip NaN, and a mean if the options say so;
/// it is rounded once, at the end.
void filter_box(const operation& op, const array_ref& src, const array_ref& dst,
                box_statistic statistic, std::array<cl_int, 3> radii,
                const filter_options& options);

/// Along x, y and z.
using box_window = std::array<axis_window, 3>;

/// As filter_box(), for a box that need not be centred.
void filter_box_window(const operation& op, const array_ref& src, const array_ref& dst,
                       box_statistic statistic, box_window box, const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/box.ipp>
#endif
