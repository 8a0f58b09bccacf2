#pragma once

// An input whose objects are known: bright balls on a grid, 7 pixels wide and 3 apart.

#include <cstddef>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {

inline constexpr double ball_diameter = 7;

inline constexpr input<any> balls{[](const scene& s) {
                                    return generate(s.extents, [&](const point& p) {
                                      std::ptrdiff_t square = 0;
                                      for (std::size_t axis = 3 - s.rank; axis < 3; ++axis) {
                                        if (p[axis] - (p[axis] % 10) + 9 > s.extents[axis])
                                          return false;
                                        square += ((p[axis] % 10) - 4) * ((p[axis] % 10) - 4);
                                      }
                                      return square <= 10;
                                    });
                                  },
                                  role::intensity, 10, 100};

inline double count_of_balls(const image& a) {
  return greatest(
      components(each_pixel(a, [](double value) { return value > 50; }), ball(a, {1, 1, 1}))
          .pixels);
}

}  // namespace cases
