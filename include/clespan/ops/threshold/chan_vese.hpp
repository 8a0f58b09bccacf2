#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include <clespan/engines/reduction.hpp>
#include <clespan/kernels/threshold.hpp>
#include <clespan/launch/typed_numbers.hpp>

namespace clespan {

/// The choices of morphological_chan_vese().
template <std::size_t Rank>
struct chan_vese_options {
  int num_iter = 100;  ///< The number of steps.
  int smoothing = 1;   ///< The rounds of smoothing in each step.
  double lambda1 = 1;  ///< The weight of a pixel's distance from the mean inside.
  double lambda2 = 1;  ///< The weight of its distance from the mean outside.
  /// Not 0 inside the first contour. Without it, that is a checkerboard of 5-pixel squares.
  std::optional<device_view<const std::uint8_t, Rank>> initial = std::nullopt;
};

namespace detail {

/// A mask that moves over the plain buffer `src`.
class contour {
 public:
  contour(const operation& op, const array_ref& src, const term& initial);

  [[nodiscard]] const array_ref& mask() const { return mask_; }

  void move(double inside_weight, double outside_weight);

  /// Trims one side and then the other.
  void smooth(cl_int first_side);

 private:
  [[nodiscard]] argument real(double value) const { return pixel_argument(real_, value); }

  void run(std::string_view kernel, std::initializer_list<argument> own);

  const operation* op_;
  const array_ref* src_;
  volume_extents size_;
  pixel_type real_;
  compiled_program* program_;
  array_ref shapes_;
  array_ref mask_;
  array_ref next_;
  double total_;
};

struct chan_vese_steps {
  int count;
  int smoothing;
  double inside_weight;
  double outside_weight;
};

/// `src` is a plain buffer, and `initial` may be null.
void chan_vese(const operation& op, const array_ref& src, const array_ref& dst,
               const array_ref* initial, const chan_vese_steps& steps);

}  // namespace detail

/// Splits an image into two regions of different means, by a morphological active contour without
/// edges: 1 inside and 0 outside. Which region is inside depends on the first contour. Throws
/// shape_error if the shapes differ, and argument_error for a negative count or a weight that is
/// not finite.
template <readable Src, writable Dst>
void morphological_chan_vese(const Src& src, Dst&& dst,
                             const chan_vese_options<Src::rank()>& options = {}) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("morphological_chan_vese", out);
  detail::chan_vese(op, detail::matching_input(op, src, dst), out,
                    options.initial ? &detail::ref_of(*options.initial) : nullptr,
                    {options.num_iter, options.smoothing, options.lambda1, options.lambda2});
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto morphological_chan_vese(const Src& src,
                                           const chan_vese_options<Src::rank()>& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("morphological_chan_vese", src);
  clespan::morphological_chan_vese(src, dst, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/chan_vese.ipp>
#endif
