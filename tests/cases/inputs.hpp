#pragma once

// The kinds of input. Each can be made for a scene of any size. A family may define more:
//
//   constexpr input<float, 2> touches{[](const scene& s) { return touch_matrix(cells.make(s)); }};
//
// The benchmark makes them for 256^3 pixels and 4000 objects, so keep their cost in proportion.

#include <cstddef>
#include <cstdint>

#include "image.hpp"

namespace cases {

struct scene {
  std::size_t rank = 3;
  point extents{};
  /// The input's place in its row, so that two intensities or masks differ.
  unsigned seed = 0;
  /// A real image of these extents, to stand in for noise.
  const image* photograph = nullptr;
  /// A large one, in which all images show nuclei.
  bool is_benchmark = false;
};

/// Seeded, uniform values from 0 to 1.
image noise(const point& extents, unsigned seed);

enum class role {
  other,
  intensity,  ///< `make` gives 0 to 1, which is stretched to the input's range.
  positions,  ///< One point in each row, with a column for each axis of the scene.
};

struct recipe {
  image (*make)(const scene&) = nullptr;
  role use = role::other;
  double low = 0;
  double high = 1;
};

/// As a pixel type: uint8, int16, uint16 or float, the same for all the inputs of a row.
struct any {};

/// A `Rank` of 0 is the scene's; such an input is flipped and transposed with the scene. Values
/// are truncated and saturated to `Pixel` before the operation or its reference sees them.
template <class Pixel, std::size_t Rank = 0>
struct input : recipe {
  constexpr input(image (*maker)(const scene&), role as = role::other, double from = 0,
                  double to = 1)
      : recipe{maker, as, from, to} {}

  /// Intensities in another range. In an unsigned type they start at 0 or above.
  [[nodiscard]] constexpr input within(double from, double to) const {
    return {make, role::intensity, from, to};
  }
  template <class Other>
  [[nodiscard]] constexpr input<Other, Rank> as() const {
    return {make, use, low, high};
  }
};

namespace make {
image texture(const scene& s);
image nuclei(const scene& s);
image mask(const scene& s);
image labels(const scene& s);
image cells(const scene& s);
image other_cells(const scene& s);
image spots(const scene& s);
image points(const scene& s);
image values(const scene& s);
image kernel(const scene& s);
image footprint(const scene& s);
}  // namespace make

/// Noise. Twice the range, or the range plus 20, still fits every type.
inline constexpr input<any> intensity{make::texture, role::intensity, -40, 100};
inline constexpr input<any> positive = intensity.within(1, 100);
/// Bright objects, where `labels` has them, on a noisy background.
inline constexpr input<any> nuclei{make::nuclei, role::intensity, 5, 120};
/// 0 and 1: blobs, with holes and specks.
inline constexpr input<std::uint8_t> mask{make::mask};
/// Objects 1 to n, in the order of their first pixels, of which no two touch.
inline constexpr input<std::uint32_t> labels{make::labels};
/// Larger objects 1 to n, of which many touch; and another such set.
inline constexpr input<std::uint32_t> cells{make::cells};
inline constexpr input<std::uint32_t> other_cells{make::other_cells};
/// One pixel of each of `cells`, with its id; and those pixels as a list, in the order of the ids.
inline constexpr input<std::uint32_t> spots{make::spots};
inline constexpr input<float, 2> points{make::points, role::positions};
/// A whole number from 1 to 7 for each id of `cells`, and for 0.
inline constexpr input<float, 1> values{make::values};
/// (3, 3, 5) or (3, 5), and lopsided: positive weights that sum to 1; and 0 or 1, with 1 at the
/// centre.
inline constexpr input<float> kernel{make::kernel};
inline constexpr input<std::uint8_t> footprint{make::footprint};

}  // namespace cases
