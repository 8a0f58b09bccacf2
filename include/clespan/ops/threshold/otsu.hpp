#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/reduce/histogram.hpp>

namespace clespan {
namespace detail {

/// The last bin of the lower class in the first split that maximises the variance between classes.
CLESPAN_HOST_CONTROL inline std::size_t otsu_split(const std::vector<std::uint64_t>& counts) {
  double total = 0;
  double total_moment = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += static_cast<double>(counts[bin]);
    total_moment += static_cast<double>(counts[bin] * bin);
  }
  std::size_t best = 0;
  double best_variance = 0;
  double below = 0;
  double moment = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    below += static_cast<double>(counts[bin]);
    moment += static_cast<double>(counts[bin] * bin);
    const double above = total - below;
    if (below == 0 || above == 0) continue;
    const double gap = ((total_moment - moment) / above) - (moment / below);
    const double variance = below * above * gap * gap;
    if (variance > best_variance) {
      best_variance = variance;
      best = bin;
    }
  }
  return best;
}

template <class T>
struct threshold_level {
  double value;
  T pixel;  // the greatest pixel value that is not above `value`
};

template <class T>
threshold_level<T> otsu_level(const operation& op, const array_ref& src) {
  const auto range = finite_range_of<T>(op, src);
  const auto centres = binning<T>::between_pixels(range.least, range.greatest, 256);
  const std::size_t split =
      range.least == range.greatest
          ? 0
          : otsu_split(download<std::uint64_t>(op.line(), count_bins(op, src, centres)));
  return {centres.centre(split), centres.pixel_up_to_centre(split)};
}

/// `src` is a plain buffer of `T`.
template <class T>
void threshold_otsu(const operation& op, const array_ref& src, const array_ref& dst) {
  store(op, term(src) > otsu_level<T>(op, src).pixel, dst);
}

}  // namespace detail

/// The threshold that threshold_otsu() applies: of the 256 bin centres of histogram(), the first
/// that best splits the pixels in two. For a flat image it is the image's value.
template <readable Src>
[[nodiscard]] double threshold_otsu_value(const Src& src) {
  const detail::array_ref& in = detail::ref_of(src);
  const detail::operation op("threshold_otsu_value", in);
  return detail::otsu_level<detail::pixel_of<Src>>(op, op.input("src", in)).value;
}

/// 1 where a pixel is strictly above threshold_otsu_value(), else 0. A flat image gives all 0, and
/// so does NaN. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void threshold_otsu(const Src& src, Dst&& dst) {
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("threshold_otsu", out);
  detail::threshold_otsu<detail::pixel_of<Src>>(op, detail::matching_input(op, src, dst), out);
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto threshold_otsu(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("threshold_otsu", src);
  clespan::threshold_otsu(src, dst);
  return dst;
}

}  // namespace clespan
