#pragma once

// Floods through a whole volume. Each is done at once and stored, and gives the answer for one
// array however many tiles it crosses.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <clespan/ops/flood.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

/// A tiled_volume of any pixel type, or none.
template <std::size_t Rank>
class optional_volume {
 public:
  optional_volume() = default;
  template <class T>
  optional_volume(const tiled_volume<T, Rank>& volume) : state_(detail::state_of(volume)) {}

 private:
  friend struct detail::access;

  std::optional<detail::volume_state> state_;
};

/// The choices of watershed() in tiles, as for an array.
template <std::size_t Rank>
struct tiled_watershed_options {
  optional_volume<Rank> mask{};
  clespan::connectivity connectivity = clespan::connectivity::sphere;
  double compactness = 0;  ///< Must be 0.
  bool watershed_line = false;
};

namespace detail {
volume_state reconstruct_volume(const volume_state& seed, const volume_state& mask, pixel_type type,
                                const reconstruction_options& options);
/// Without an `h`, extrema need no depth.
volume_state extrema_in(std::string_view name, const volume_state& src, bool maxima,
                        std::optional<double> h, connectivity neighbors);
volume_state fill_holes_in(const volume_state& src, connectivity neighbors);
volume_state watershed_in(const volume_state& image, const volume_state& markers,
                          const std::optional<volume_state>& mask, connectivity neighbors,
                          double compactness, bool with_lines);
}  // namespace detail

/// The reconstruction of a whole volume.
template <class Seed, class Mask, std::size_t Rank>
[[nodiscard]] auto reconstruction(const tiled_volume<Seed, Rank>& seed,
                                  const tiled_volume<Mask, Rank>& mask,
                                  const reconstruction_options& options = {}) {
  using result = detail::reconstructed<device_array<Seed, Rank>, device_array<Mask, Rank>>;
  return detail::volume_of<result, Rank>(detail::reconstruct_volume(
      detail::spatial_state_of(seed), detail::state_of(mask), pixel_type_of<result>, options));
}

/// The maxima of a whole volume that are at least `h` high.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> h_maxima(
    const tiled_volume<T, Rank>& src, double h, connectivity neighbors = connectivity::box) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::extrema_in("h_maxima", detail::spatial_state_of(src), true, h, neighbors));
}

/// The minima of a whole volume that are at least `h` deep.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> h_minima(
    const tiled_volume<T, Rank>& src, double h, connectivity neighbors = connectivity::box) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::extrema_in("h_minima", detail::spatial_state_of(src), false, h, neighbors));
}

/// The maxima of a whole volume, with plateaus of any size.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> local_maxima(
    const tiled_volume<T, Rank>& src, connectivity neighbors = connectivity::box) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::extrema_in("local_maxima", detail::spatial_state_of(src), true, {}, neighbors));
}

/// The minima of a whole volume, with plateaus of any size.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> local_minima(
    const tiled_volume<T, Rank>& src, connectivity neighbors = connectivity::box) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::extrema_in("local_minima", detail::spatial_state_of(src), false, {}, neighbors));
}

/// A whole volume with its holes filled.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint8_t, Rank> binary_fill_holes(
    const tiled_volume<T, Rank>& src, connectivity neighbors = connectivity::sphere) {
  return detail::volume_of<std::uint8_t, Rank>(
      detail::fill_holes_in(detail::spatial_state_of(src), neighbors));
}

/// The watershed of a whole volume. Throws argument_error if a compactness is given.
template <class T, class Marker, std::size_t Rank>
[[nodiscard]] tiled_volume<std::uint32_t, Rank> watershed(
    const tiled_volume<T, Rank>& image, const tiled_volume<Marker, Rank>& markers,
    const std::type_identity_t<tiled_watershed_options<Rank>>& options = {}) {
  using namespace detail;
  return volume_of<std::uint32_t, Rank>(watershed_in(
      spatial_state_of(image), state_of(as_markers(markers)), access::state(options.mask),
      options.connectivity, options.compactness, options.watershed_line));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/flood.ipp>
#endif
