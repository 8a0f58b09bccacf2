#pragma once

// The global thresholds of a volume. Each finds its level at once, in two passes or more, by the
// rules for an array. None takes a mask: make the other pixels NaN.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/threshold/histogram_methods.hpp>
#include <clespan/ops/threshold/mean.hpp>
#include <clespan/ops/threshold/yen.hpp>
#include <clespan/tiles/whole/pull.hpp>

namespace clespan {

namespace detail {

/// The thresholds of a volume, and each pixel's class.
struct volume_classes {
  std::vector<double> values;
  volume_state classes;
};

volume_classes threshold_volume(std::string_view name, const volume_state& volume,
                                threshold_method method, bool has_mask,
                                otsu_binning binning = otsu_binning::adaptive);
volume_classes threshold_volume_at_mean(const volume_state& volume, bool has_mask);
volume_classes classes_of_volume(const volume_state& volume, int classes, bool has_mask);

}  // namespace detail

/// Declares `name`, which returns the volume that is 1 above the threshold and 0 elsewhere, and
/// `name_value`.
#define CLESPAN_TILED_THRESHOLD(name, options_type, method, binning)                         \
  template <class T, std::size_t Rank>                                                       \
  [[nodiscard]] tiled_volume<std::uint8_t, Rank> name(const tiled_volume<T, Rank>& src,      \
                                                      const options_type& options = {}) {    \
    using namespace detail;                                                                  \
    return volume_of<std::uint8_t, Rank>(                                                    \
        threshold_volume(#name, state_of(src), method, options.mask.has_value(), binning)    \
            .classes);                                                                       \
  }                                                                                          \
  template <class T, std::size_t Rank>                                                       \
  [[nodiscard]] double name##_value(const tiled_volume<T, Rank>& src,                        \
                                    const options_type& options = {}) {                      \
    using namespace detail;                                                                  \
    return threshold_volume(#name "_value", state_of(src), method, options.mask.has_value(), \
                            binning)                                                         \
        .values.front();                                                                     \
  }                                                                                          \
  static_assert(true)

CLESPAN_TILED_THRESHOLD(threshold_otsu, otsu_options, threshold_method::otsu, options.binning);
CLESPAN_TILED_THRESHOLD(threshold_yen, otsu_options, threshold_method::yen, options.binning);
CLESPAN_TILED_THRESHOLD(threshold_li, threshold_options, threshold_method::li, {});
CLESPAN_TILED_THRESHOLD(threshold_triangle, threshold_options, threshold_method::triangle, {});
CLESPAN_TILED_THRESHOLD(threshold_isodata, threshold_options, threshold_method::isodata, {});
#undef CLESPAN_TILED_THRESHOLD

/// threshold_otsu() into a sink of any pixel type, which is filled as by pull().
template <class T, std::size_t Rank, tile_sink Sink>
void threshold_otsu(const tiled_volume<T, Rank>& src, Sink&& dst,
                    const otsu_options& options = {}) {
  const detail::volume_ref sink = detail::sink_of_rank<Rank>(dst);
  detail::require_whole_sink("threshold_otsu", detail::state_of(src), sink);
  detail::pull_volume("threshold_otsu", detail::state_of(clespan::threshold_otsu(src, options)),
                      sink);
}

/// The threshold of a method that is chosen when the program runs.
template <class T, std::size_t Rank>
[[nodiscard]] double threshold_value(const tiled_volume<T, Rank>& src, threshold_method method,
                                     const threshold_options& options = {}) {
  return detail::threshold_volume("threshold_value", detail::state_of(src), method,
                                  options.mask.has_value())
      .values.front();
}

/// 1 above the mean of the whole volume's finite pixels, else 0.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> threshold_mean(
    const tiled_volume<T, Rank>& src, const threshold_options& options = {}) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::threshold_volume_at_mean(detail::state_of(src), options.mask.has_value()).classes);
}

/// Each pixel's class among those of the whole volume.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> threshold_multiotsu(
    const tiled_volume<T, Rank>& src, whole<int> classes = 3,
    const threshold_options& options = {}) {
  using namespace detail;
  return volume_of<std::uint8_t, Rank>(classes_of_volume(state_of(src),
                                                         classes.value("threshold_multiotsu"),
                                                         options.mask.has_value())
                                           .classes);
}

/// The thresholds between those classes.
template <class T, std::size_t Rank>
[[nodiscard]] std::vector<double> threshold_multiotsu_values(
    const tiled_volume<T, Rank>& src, whole<int> classes = 3,
    const threshold_options& options = {}) {
  return detail::classes_of_volume(detail::state_of(src),
                                   classes.value("threshold_multiotsu_values"),
                                   options.mask.has_value())
      .values;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/thresholds.ipp>
#endif
