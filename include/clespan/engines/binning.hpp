#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/base/pixel.hpp>

namespace clespan::detail {

/// Evenly spaced bin centres over pixels of type `T`. Places are measured from a pixel value near
/// the first centre, so that 64-bit integers keep their low bits.
template <class T>
class binning {
 public:
  using wide = long double;

  /// Centres from one pixel value to another.
  static binning between_pixels(T least, T greatest, std::size_t bins) {
    return {least, greatest, 0, distance(least, greatest), bins};
  }

  /// Centres between any two finite numbers.
  static binning between_numbers(double least, double greatest, std::size_t bins) {
    const T base = pixel_near(least, -1);
    return {base, pixel_near(greatest, 1), least - static_cast<wide>(base),
            static_cast<wide>(greatest) - least, bins};
  }

  [[nodiscard]] std::size_t bins() const { return bins_; }
  /// Clamping a pixel between these two does not change its bin.
  [[nodiscard]] T base() const { return base_; }
  [[nodiscard]] T top() const { return top_; }
  /// A pixel's bin is the nearest integer to `(pixel - base) * scale + offset`.
  [[nodiscard]] wide scale() const { return span_ > 0 ? static_cast<wide>(bins_ - 1) / span_ : 0; }
  [[nodiscard]] wide offset() const { return -first_ * scale(); }

  [[nodiscard]] double centre(std::size_t bin) const {
    return static_cast<double>(static_cast<wide>(base_) + place(static_cast<wide>(bin)));
  }

  /// The greatest pixel value that is not above a centre between pixels.
  [[nodiscard]] T pixel_up_to_centre(std::size_t bin) const {
    const wide limit = place(static_cast<wide>(bin));
    if constexpr (std::integral<T>) {
      return advance(static_cast<std::uint64_t>(limit));
    } else {
      return pixel_near(base_ + limit, -1);
    }
  }

  /// The least pixel value of each bin after the first, as far as the type reaches.
  [[nodiscard]] std::vector<T> edges() const {
    std::vector<T> found(bins_ - 1);
    for (std::size_t bin = 1; bin < bins_; ++bin) {
      const wide edge = place(static_cast<wide>(bin) - 0.5L);
      if constexpr (std::integral<T>) {
        const wide steps = span_ > 0 ? std::ceil(edge) : std::floor(edge) + 1;
        if (steps > distance(base_, (std::numeric_limits<T>::max)())) {
          found.resize(bin - 1);
          break;
        }
        found[bin - 1] = advance(steps > 0 ? static_cast<std::uint64_t>(steps) : 0);
      } else {
        found[bin - 1] = span_ > 0 ? pixel_near(base_ + edge, 1) : std::nextafter(base_, infinity);
      }
    }
    return found;
  }

 private:
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  binning(T base, T top, wide first, wide span, std::size_t bins)
      : first_(first), span_(span), bins_(bins), base_(base), top_(top) {}

  static wide distance(T from, T to) {
    if constexpr (std::integral<T>) {
      return static_cast<wide>(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from));
    } else {
      return static_cast<wide>(to) - from;
    }
  }

  /// The nearest pixel value at or above (`side` 1) or at or below (`side` -1) a number.
  static T pixel_near(wide number, int side) {
    if constexpr (std::integral<T>) {
      return convert_pixel<T>(side > 0 ? std::ceil(number) : std::floor(number));
    } else {
      const auto nearest = static_cast<T>(number);
      const bool wrong_side = side > 0 ? nearest < number : nearest > number;
      return wrong_side ? std::nextafter(nearest, side > 0 ? infinity : -infinity) : nearest;
    }
  }

  [[nodiscard]] T advance(std::uint64_t steps) const {
    return static_cast<T>(static_cast<std::uint64_t>(base_) + steps);
  }

  [[nodiscard]] wide place(wide bin) const {
    return first_ + (bin * span_ / static_cast<wide>(bins_ - 1));
  }

  wide first_;
  wide span_;
  std::size_t bins_;
  T base_;
  T top_;
};

}  // namespace clespan::detail
