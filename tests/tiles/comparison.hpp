#pragma once

// Runs one piece of code on arrays and on volumes in tiles, and compares.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <clespan/clespan.hpp>

#include "whole_volumes.hpp"

namespace whole {

inline unsigned seeds(unsigned few) { return support::full() ? 12 * few : few; }

/// Seams anywhere, and now and then two devices.
inline cle::tile_options cut(dice& roll, const cle::shape<3>& extents) {
  cle::tile_options options{.largest_tile = roll.tile_in(extents)};
  if (roll.from(0, 2) == 0) options.devices = cle::process_group().own_devices();
  return options;
}

/// NaN equals NaN. Numbers may differ by `rounding` of their size, or of 1.
template <class Got, class Expected>
void check_numbers(const Got& got, const Expected& expected, double rounding = 0) {
  REQUIRE(got.size() == expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto a = static_cast<double>(got.data()[i]);
    const auto b = static_cast<double>(expected.data()[i]);
    if (a == b || (std::isnan(a) && std::isnan(b))) continue;
    if (std::abs(a - b) <= rounding * std::max(std::abs(b), 1.0)) continue;
    FAIL("number " << i << " is " << a << ", not " << b);
  }
}

/// In a group, only the first process has the pixels.
template <class T, std::size_t Rank>
void check_same(const cle::tiled_volume<T, Rank>& got, const cle::device_array<T, Rank>& expected,
                double rounding = 0) {
  REQUIRE(got.shape() == expected.shape());
  const cle::host_array<T, Rank> pixels = cle::pull(got);
  if (cle::detail::state_of(got).group.rank() == 0)
    check_numbers(pixels, cle::pull(expected), rounding);
}

inline void check_same(const cle::table& got, const cle::table& expected, double rounding = 0) {
  REQUIRE(got.names() == expected.names());
  for (const std::string& name : got.names()) {
    CAPTURE(name);
    check_numbers(got.numbers(name), expected.numbers(name), rounding);
  }
}

inline void check_same(const cle::neighbor_graph& got, const cle::neighbor_graph& expected,
                       double /*rounding*/ = 0) {
  REQUIRE(got.labels() == expected.labels());
  CHECK(got.edges() == expected.edges());
  CHECK(got.counts() == expected.counts());
  for (const std::uint64_t id : got.labels())
    REQUIRE(got.background_contact(id) == expected.background_contact(id));
}

inline void check_same(double got, double expected, double rounding = 0) {
  check_numbers(std::vector{got}, std::vector{expected}, rounding);
}

/// An image both ways.
template <class T, std::size_t Rank = 3>
struct twin {
  twin(cle::host_array<T, Rank> pixels, const cle::tile_options& options,
       const cle::process_group& group = {})
      : array(cle::push(pixels)), tiles(std::move(pixels), options, group) {}

  cle::device_array<T, Rank> array;
  cle::tiled_volume<T, Rank> tiles;
};

/// Blobs of a few pixels, some of which touch.
inline cle::host_array<float, 3> hills(const cle::shape<3>& extents, unsigned seed) {
  return cle::pull(
      cle::gaussian_blur(cle::push(support::random_pixels<float>(extents, seed)), 1.2));
}

/// 1 on one corridor that winds inward through each slice, to and fro.
inline cle::host_array<std::uint8_t, 3> spiral(const cle::shape<3>& extents) {
  auto path = speckles(extents, 0, 0);
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::size_t y = i / extents[2] % extents[1];
    const std::size_t x = i % extents[2];
    const std::size_t ring = std::min({y, x, extents[1] - 1 - y, extents[2] - 1 - x});
    path[i] = (ring % 2 == 0) != (y == ring + 1 && x == ring) ? 1 : 0;
  }
  return path;
}

}  // namespace whole

/// `call` is an expression of `a`, and of `b` and `c` if there are so many twins.
#define CHECK_TILED(call, first) CHECK_TILED_TO(0, call, first, first, first)
#define CHECK_TILED_TO(rounding, call, first, second, third)                                   \
  do {                                                                                         \
    INFO(#call);                                                                               \
    const auto both_ways = [&]([[maybe_unused]] const auto& a, [[maybe_unused]] const auto& b, \
                               [[maybe_unused]] const auto& c) { return call; };               \
    whole::check_same(both_ways((first).tiles, (second).tiles, (third).tiles),                 \
                      both_ways((first).array, (second).array, (third).array), rounding);      \
  } while (false)
