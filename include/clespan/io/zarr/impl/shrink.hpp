#pragma once

// Making the smaller levels of a pyramid.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/io/impl/image_reader.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan::detail {

/// Tells labels from intensities, since the mean of two labels is the id of a third object. Within
/// an object, neighbouring pixels are equal.
class neighbor_census {
 public:
  void add(pixel_type type, const void* pixels, std::size_t count) {
    if (facts(type).bytes == 1) add(static_cast<const std::uint8_t*>(pixels), count);
    if (facts(type).bytes == 2) add(static_cast<const std::uint16_t*>(pixels), count);
  }

  /// All members call it. Integers of 32 bits and more are always taken for labels.
  [[nodiscard]] bool finds_labels(pixel_type type, const team& members) const {
    const dims counts = gather_values(members, dims{pairs_, unequal_});
    std::array<std::size_t, 2> totals{};
    for (std::size_t index = 0; index < counts.size(); ++index)
      totals.at(index % 2) += counts[index];
    return !facts(type).is_real && 3 * totals[1] <= totals[0];
  }

 private:
  template <class T>
  void add(const T* pixels, std::size_t count) {
    constexpr std::size_t stride = 13;  // a sample is enough
    std::size_t pairs = 0;
    std::size_t unequal = 0;
    for (std::size_t index = 1; index < count; index += count > 65536 ? stride : 1) {
      if (pixels[index] == 0 || pixels[index - 1] == 0) continue;
      ++pairs;
      unequal += pixels[index] == pixels[index - 1] ? 0U : 1U;
    }
    pairs_ += pairs;
    unequal_ += unequal;
  }

  std::atomic<std::size_t> pairs_ = 0;
  std::atomic<std::size_t> unequal_ = 0;
};

/// Of equally frequent ones, an object wins over the background.
template <class T>
T most_frequent(const std::array<T, 8>& values) {
  if (std::count(values.begin(), values.end(), values[0]) > 4) return values[0];
  const auto votes = [&](T value) {
    return (2 * std::count(values.begin(), values.end(), value)) + (value == 0 ? 0 : 1);
  };
  T best = values[0];
  auto most = votes(best);
  for (std::size_t index = 1; index < values.size() && most < 10; ++index) {
    if (const auto own = votes(values[index]); own > most) {
      most = own;
      best = values[index];
    }
  }
  return best;
}

template <class T>
T mean_of(const std::array<T, 8>& values) {
  std::conditional_t<std::is_integral_v<T>, std::int32_t, double> sum = 0;
  for (const T value : values) sum += static_cast<decltype(sum)>(value);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>((sum + 4) >> 3);
  } else {
    return static_cast<T>(sum / 8);
  }
}

/// Halves dense (z, y, x) pixels along the axes whose factor is 2. A last odd pixel counts twice.
template <class T, class Join>
void shrink_with(const T* pixels, const dims& extents, const dims& factor, const pixel_window& into,
                 const Join& join) {
  const auto ends_of = [&](std::size_t axis, std::size_t first) {
    return std::array{first, (std::min)(first + factor[axis], extents[axis]) - 1};
  };
  for (std::size_t z = 0; z < extents[0]; z += factor[0]) {
    for (std::size_t y = 0; y < extents[1]; y += factor[1]) {
      std::array<const T*, 4> rows{};
      for (std::size_t row = 0; row < 4; ++row) {
        rows.at(row) =
            pixels +
            (((ends_of(0, z).at(row / 2) * extents[1]) + ends_of(1, y).at(row % 2)) * extents[2]);
      }
      T* next = reinterpret_cast<T*>(into.row(z / factor[0], y / factor[1]));
      for (std::size_t x = 0, width = extents[2], step = factor[2]; x < width; x += step) {
        const std::size_t last = (std::min)(x + step, width) - 1;
        *next++ = join(std::array{rows[0][x], rows[0][last], rows[1][x], rows[1][last], rows[2][x],
                                  rows[2][last], rows[3][x], rows[3][last]});
      }
    }
  }
}

inline void shrink(pixel_type type, bool by_mode, const void* pixels, const dims& extents,
                   const dims& factor, const pixel_window& into) {
  visit_pixel_type(type, [&](auto zero) {
    using value = decltype(zero);
    const auto run = [&](const auto& join) {
      shrink_with(static_cast<const value*>(pixels), extents, factor, into, join);
    };
    if constexpr (std::is_integral_v<value>) {
      if (by_mode) run([](const auto& values) { return most_frequent(values); });
    }
    if constexpr (!std::is_integral_v<value> || sizeof zero <= 2) {
      if (!by_mode) run([](const auto& values) { return mean_of(values); });
    }
  });
}

}  // namespace clespan::detail
