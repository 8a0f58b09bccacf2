#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/threshold/options.hpp>

namespace clespan {

/// The bins in which a threshold is looked for.
enum class otsu_binning : std::uint8_t {
  /// As fine as the image needs, and the mask is the very split that the criterion chose.
  adaptive,
  /// Those of histogram(): 256 centres from the minimum to the maximum, one of which is taken.
  clesperanto,
  /// One for each value of integer pixels; for reals, the centre of one of 256 of equal width.
  scikit_image
};

/// The choices of threshold_otsu() and threshold_yen().
struct otsu_options {
  otsu_binning binning = otsu_binning::adaptive;
  optional_input<any_rank> mask{};  ///< As in threshold_options.
};

namespace detail {
std::vector<double> threshold_otsu_values(call& call, const term& mask, otsu_binning binning);
void threshold_otsu(call& call, const term& mask, otsu_binning binning);
}  // namespace detail

/// The threshold that threshold_otsu() applies. For a flat image it is the image's value.
template <readable Src>
[[nodiscard]] double threshold_otsu_value(const Src& src, const otsu_options& options = {}) {
  return detail::run_for_answer("threshold_otsu_value", detail::threshold_otsu_values, src,
                                detail::access::state(options.mask), options.binning)
      .front();
}

/// As above, for each frame.
template <class T, std::size_t Rank>
[[nodiscard]] std::vector<double> threshold_otsu_value(const frame_stack<T, Rank>& src,
                                                       const otsu_options& options = {}) {
  return detail::run_for_answer("threshold_otsu_value", detail::threshold_otsu_values, src,
                                detail::access::state(options.mask), options.binning);
}
CLESPAN_EXPLAIN_MISTAKES(threshold_otsu_value);

/// 1 in the upper class of the split of the finite pixels that has the greatest variance between
/// its classes (Otsu, 1979), else 0. A flat image gives all 0, and so does a NaN pixel. Throws
/// shape_error if the shapes differ.
CLESPAN_OPERATION(threshold_otsu, (const Src& src), (const otsu_options& options = {}),
                  whole_stack<std::uint8_t>, detail::threshold_otsu, src,
                  detail::access::state(options.mask), options.binning);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/otsu.ipp>
#endif
