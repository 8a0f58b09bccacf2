#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/threshold/otsu.hpp>

namespace clespan {
namespace detail {

/// The last bin of the lower class in the first split that maximises Yen's criterion: the product,
/// over both classes, of (sum of counts)^2 / (sum of squared counts).
std::size_t yen_split(const std::vector<std::uint64_t>& counts);

}  // namespace detail

/// The threshold that threshold_yen() applies: of the 256 bin centres of histogram(), the first
/// that maximises the criterion of Yen, Chang and Chang (1995). For a flat image it is the image's
/// value.
template <readable Src>
[[nodiscard]] double threshold_yen_value(const Src& src) {
  const detail::array_ref& in = detail::ref_of(src);
  const detail::operation op("threshold_yen_value", in);
  return detail::histogram_level<detail::pixel_of<Src>>(op, op.input("src", in), detail::yen_split)
      .value;
}

/// 1 where a pixel is strictly above threshold_yen_value(), else 0. A flat image gives all 0, and
/// so does NaN. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void threshold_yen(const Src& src, Dst&& dst) {
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("threshold_yen", out);
  const detail::array_ref in = detail::matching_input(op, src, dst);
  const auto level = detail::histogram_level<detail::pixel_of<Src>>(op, in, detail::yen_split);
  detail::store(op, detail::term(in) > level.pixel, out);
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto threshold_yen(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("threshold_yen", src);
  clespan::threshold_yen(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/yen.ipp>
#endif
