#pragma once

// Rank filters and morphology with structuring elements. elements_rows.py has the same rows.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "cells.hpp"

namespace bench {

/// A disk of radius 7 without one of radius 4.
inline cle::structuring_element<2> ring_element() {
  auto members = cle::disk(7).footprint();
  const auto hole = cle::disk(4).footprint();
  for (std::size_t y = 0; y < 9; ++y) {
    for (std::size_t x = 0; x < 9; ++x) {
      if (hole(y, x) != 0) members(y + 3, x + 3) = 0;
    }
  }
  return cle::structuring_element(members);
}

/// A paraboloid over a disk of radius 5.
inline cle::structuring_element<2> dome_element() {
  std::vector<double> heights;
  for (int dy = -5; dy <= 5; ++dy) {
    for (int dx = -5; dx <= 5; ++dx) heights.push_back(-((dy * dy) + (dx * dx)));
  }
  return cle::disk(5).with_heights(heights);
}

template <class Visit>
void for_elements_rows(const cell_inputs& in, const Visit& visit) {
  const auto shared = [](const auto& values) {
    return std::make_shared<decltype(cle::copy<std::uint8_t>(values))>(
        cle::copy<std::uint8_t>(values));
  };
  const auto mask = shared(in.image > 1000);
  const auto background = shared(in.image <= 1000);
  const auto seeds = shared(in.image > 3050);
  const auto solid = shared(*in.slab > 1000);
  const auto ring = ring_element();
  const auto dome = dome_element();
  const auto even = cle::footprint_rectangle(cle::shape{4, 4});
  const auto disk = cle::disk(7);
  const auto cross = cle::disk(1);
  const auto diamond = cle::diamond(7);
  const auto octahedron = cle::octahedron(3);
  const cle::structuring_element corner(cle::shape{3, 3}, {0, 0, 0, 0, 1, 1, 0, 1, 1});

  visit("element_median", [&in, ring] { return cle::median(in.frame, ring); });
  visit("element_rank", [&in, even] { return cle::rank_filter(in.frame, 3, even); });
  visit("element_percentile",
        [&in, diamond] { return cle::percentile_filter(in.frame, 10, diamond); });
  visit("element_minimum", [&in, ring] { return cle::minimum_filter(in.image, ring); });
  visit("element_maximum", [&in, even] { return cle::maximum_filter(in.image, even); });
  visit("element_erode_3d",
        [&in, octahedron] { return cle::grayscale_erode(*in.slab, octahedron); });
  visit("element_dilate_heights", [&in, dome] { return cle::grayscale_dilate(in.floats, dome); });
  visit("element_opening", [&in, diamond] { return cle::grayscale_opening(in.image, diamond); });
  visit("element_closing", [&in, disk] { return cle::grayscale_closing(in.image, disk); });
  visit("element_top_hat", [&in, diamond] { return cle::top_hat(in.floats, diamond); });
  visit("element_bottom_hat", [&in, diamond] { return cle::bottom_hat(in.floats, diamond); });
  visit("element_gradient", [&in, cross] { return cle::morphological_gradient(in.floats, cross); });
  visit("element_laplace", [&in, cross] { return cle::morphological_laplace(in.floats, cross); });
  visit("element_binary_erode", [background, ring] {
    return cle::binary_erode(*background, ring, {.border_value = false});
  });
  visit("element_binary_dilate", [seeds, mask, cross] {
    return cle::binary_dilate(*seeds, cross, {.iterations = 10, .mask = *mask});
  });
  visit("element_binary_opening_3d", [solid, octahedron] {
    return cle::binary_opening(*solid, octahedron, {.border_value = false});
  });
  visit("element_binary_closing",
        [mask, diamond] { return cle::binary_closing(*mask, diamond, {.border_value = false}); });
  visit("element_hit_or_miss", [mask, corner] { return cle::binary_hit_or_miss(*mask, corner); });
  visit("element_propagation", [seeds, mask] { return cle::binary_propagation(*seeds, *mask); });
  visit("element_fill_holes", [mask, cross] { return cle::binary_fill_holes(*mask, cross); });
}

}  // namespace bench
