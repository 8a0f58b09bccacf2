#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <type_traits>
#include <vector>

#include <clespan/core.hpp>

#include "support/support.hpp"

namespace support {

/// Host pixels of any type and up to three axes as doubles, whose edge repeats outside.
class sampled {
 public:
  template <class T, std::size_t Rank>
  explicit sampled(const cle::host_array<T, Rank>& pixels) {
    for (const T value : pixels) values_.push_back(static_cast<double>(value));
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      extents_[3 - Rank + axis] = static_cast<int>(pixels.extent(axis));
    }
  }

  [[nodiscard]] const std::array<int, 3>& extents() const { return extents_; }

  [[nodiscard]] bool contains(int z, int y, int x) const {
    return z >= 0 && y >= 0 && x >= 0 && z < extents_[0] && y < extents_[1] && x < extents_[2];
  }

  double operator()(int z, int y, int x) const {
    const auto [depth, height, width] = extents_;
    const int row = (std::clamp(z, 0, depth - 1) * height) + std::clamp(y, 0, height - 1);
    const int index = (row * width) + std::clamp(x, 0, width - 1);
    return values_[static_cast<std::size_t>(index)];
  }

 private:
  std::vector<double> values_;
  std::array<int, 3> extents_{1, 1, 1};
};

using pixel_formula = std::function<double(int z, int y, int x)>;

inline void check_pixels(const sampled& actual, const pixel_formula& expected, double tolerance) {
  for (int z = 0; z < actual.extents()[0]; ++z) {
    for (int y = 0; y < actual.extents()[1]; ++y) {
      for (int x = 0; x < actual.extents()[2]; ++x) {
        CAPTURE(z, y, x, actual(z, y, x), expected(z, y, x));
        REQUIRE(std::abs(actual(z, y, x) - expected(z, y, x)) <= tolerance);
      }
    }
  }
}

/// Requires that each pixel is what the formula gives for its (z, y, x).
template <cle::readable Array>
void check_pixels(const Array& array, const pixel_formula& expected, double tolerance = 0) {
  check_pixels(sampled(cle::pull(array)), expected, tolerance);
}

template <class T, cle::memory_type M = cle::memory_type::buffer, std::size_t Rank>
cle::device_array<T, Rank, M> filled(const cle::shape<Rank>& extents, std::type_identity_t<T> value,
                                     const cle::placement& where = {}) {
  cle::device_array<T, Rank, M> array(extents, where);
  cle::push(std::vector<T>(extents.size(), value), array);
  return array;
}

/// How many programs the default device has compiled or loaded.
inline std::size_t programs_built() {
  const cle::program_report report = cle::default_device().programs();
  return report.compiled + report.loaded;
}

}  // namespace support
