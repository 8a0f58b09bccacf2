#pragma once

#include <cstdint>

#include <clespan/ops/flood.hpp>

#include "../flood_reference.hpp"

namespace reference {

inline void run_flood() {
  for (const cle::shape<3> extents : {cle::shape{1, 2, 140}, cle::shape{2, 3, 18}}) {
    const auto image = support::random_pixels<std::uint8_t>(extents, 1, 0, 3);
    const auto markers = flood::random_markers(extents, 30, 2);
    const auto src = cle::push(image);
    const flood::landscape land(extents, cle::connectivity::box);
    CHECK(first_difference(
              pulled(cle::watershed(src, cle::push(markers), {src, cle::connectivity::box})),
              land.watershed(as_doubles(image), as_doubles(markers), as_doubles(image))) == -1);
  }
  flood::with_each_method([] {
    CHECK(pulled(cle::reconstruction(row_of<float>({0, 0, 3, 0, 0, 0}),
                                     row_of<float>({5, 2, 3, 4, 1, 9}))) ==
          std::vector<float>{2, 2, 3, 3, 1, 1});
  });
  CHECK(pulled(cle::binary_fill_holes(row_of<std::uint8_t>({0, 1, 0, 2, 0}))) ==
        std::vector<std::uint8_t>{0, 1, 1, 1, 0});
}

}  // namespace reference
