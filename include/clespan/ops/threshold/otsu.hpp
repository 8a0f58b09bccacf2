#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/reduce/histogram.hpp>

namespace clespan {

/// The bins in which Otsu's method looks for its threshold.
enum class otsu_binning : std::uint8_t {
  clesperanto,  ///< Those of histogram(): 256 centres from the minimum to the maximum.
  scikit_image  ///< One for each value of integer pixels; for reals, 256 of equal width.
};

/// The choices of threshold_otsu().
struct otsu_options {
  otsu_binning binning = otsu_binning::clesperanto;
};

namespace detail {

/// The last bin of the lower class in the first split that maximises the variance between classes.
std::size_t otsu_split(const std::vector<std::uint64_t>& counts);

template <class T>
struct threshold_level {
  double value;
  T pixel;  // the greatest pixel value that is not above `value`
};

template <class T>
binning<T> scikit_image_bins(std::string_view name, const pixel_range<T>& range) {
  if constexpr (std::integral<T>) {
    constexpr std::uint64_t most = (std::uint64_t{1} << 24U) - 1;
    const std::uint64_t span =
        static_cast<std::uint64_t>(range.greatest) - static_cast<std::uint64_t>(range.least);
    if (span > most) {
      fail<argument_error>({name, ": with a bin for each value, pixels may span ", most,
                            ", but these span ", span, "; cast() them to float"});
    }
    return binning<T>::between_pixels(range.least, range.greatest, span + 1);
  } else {
    const double half_bin = (double{range.greatest} / 512) - (double{range.least} / 512);
    return binning<T>::between_numbers(range.least + half_bin, range.greatest - half_bin, 256);
  }
}

/// The centre of the bin that `split` chooses, for pixels of a finite `range` that `count` counts.
template <class T>
threshold_level<T> level_in_range(std::string_view name, const pixel_range<T>& range,
                                  function_ref<std::vector<std::uint64_t>(const binning<T>&)> count,
                                  std::size_t (*split)(const std::vector<std::uint64_t>&),
                                  otsu_binning bins) {
  if (range.least == range.greatest) return {static_cast<double>(range.least), range.least};
  const auto centres = bins == otsu_binning::scikit_image
                           ? scikit_image_bins(name, range)
                           : binning<T>::between_pixels(range.least, range.greatest, 256);
  const std::size_t bin = split(count(centres));
  return {centres.centre(bin), centres.pixel_up_to_centre(bin)};
}

/// As above, for a plain buffer.
template <class T>
threshold_level<T> histogram_level(const operation& op, const array_ref& src,
                                   std::size_t (*split)(const std::vector<std::uint64_t>&),
                                   otsu_binning bins = otsu_binning::clesperanto) {
  const auto count = [&](const binning<T>& centres) {
    return download<std::uint64_t>(op.line(), count_bins(op, src, centres));
  };
  return level_in_range<T>(op.name(), finite_range_of<T>(op, src), count, split, bins);
}

/// `src` is a plain buffer of `T`.
template <class T>
void threshold_otsu(const operation& op, const array_ref& src, const array_ref& dst,
                    const otsu_options& options = {}) {
  store(op, term(src) > histogram_level<T>(op, src, otsu_split, options.binning).pixel, dst);
}

}  // namespace detail

/// The threshold that threshold_otsu() applies: the first bin centre that best splits the pixels in
/// two. For a flat image it is the image's value. Throws argument_error if
/// otsu_binning::scikit_image would need more than 2^24 bins.
template <readable Src>
[[nodiscard]] double threshold_otsu_value(const Src& src, const otsu_options& options = {}) {
  const detail::array_ref& in = detail::ref_of(src);
  const detail::operation op("threshold_otsu_value", in);
  return detail::histogram_level<detail::pixel_of<Src>>(op, op.input("src", in), detail::otsu_split,
                                                        options.binning)
      .value;
}

/// 1 where a pixel is strictly above threshold_otsu_value(), else 0. A flat image gives all 0, and
/// so does NaN. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void threshold_otsu(const Src& src, Dst&& dst, const otsu_options& options = {}) {
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("threshold_otsu", out);
  detail::threshold_otsu<detail::pixel_of<Src>>(op, detail::matching_input(op, src, dst), out,
                                                options);
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto threshold_otsu(const Src& src, const otsu_options& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("threshold_otsu", src);
  clespan::threshold_otsu(src, dst, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/otsu.ipp>
#endif
