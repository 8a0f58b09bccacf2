#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/engines/sort.hpp>
#include <clespan/ops/measure/impl/found_spots.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<found_spot> spots_where(const operation& op, const array_ref& heights,
                                                 const term& chosen) {
  const array_ref listed = places_where(op, chosen);
  if (listed.size() == 0) return {};
  const std::vector<std::int64_t> places = download<std::int64_t>(op.line(), listed);
  const std::vector<double> own = download_numbers(op, pixels_at(heights, listed));
  std::vector<found_spot> spots(places.size());
  const dims strides = dense_strides(heights.extents);
  const pixel_type real = real_type({heights.type});
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const auto stride = static_cast<std::int64_t>(strides[axis]);
    const auto extent = static_cast<std::int64_t>(heights.extents[axis]);
    const term index =
        divided_index(divided_index(listed, strides[axis], false), heights.extents[axis], true);
    const term step =
        formula(pixel_type::int64, "a > 0 && a < b - 1 ? c : 0", {index, extent, stride});
    const auto fall = [&](std::string_view place) {
      return convert(pixels_at(heights, listed), real) -
             convert(pixels_at(heights, formula(pixel_type::int64, place, {listed, step})), real);
    };
    const std::vector<double> shifts = download_numbers(
        op, formula(real, "a + b > 0 && isfinite(a + b) ? (a - b) / (a + b) / 2 : 0",
                    {fall("a - b"), fall("a + b")}));
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const std::int64_t along = places[i] / stride % extent;
      spots[i].pixel.at(axis) = static_cast<double>(along);
      spots[i].shift.at(axis) = shifts[i];
      spots[i].height = own[i];
    }
  }
  return spots;
}

// The kept ones are chained by a hash of the cell that they lie in.
CLESPAN_DECL void thin_spots(
    std::vector<found_spot>& spots, const std::array<double, 3>& reach,
    function_ref<bool(const found_spot& kept, const found_spot& next)> hides) {
  constexpr std::size_t none = SIZE_MAX;
  std::vector<std::size_t> heads(std::bit_ceil((4 * spots.size()) + 1), none);
  std::vector<std::size_t> links;
  using cell = std::array<std::uint64_t, 3>;
  const auto cell_of = [&](const found_spot& spot, double side) {
    cell at{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (reach.at(axis) > 0)
        at.at(axis) =
            static_cast<std::uint64_t>(((spot.pixel.at(axis) / reach.at(axis)) + 2 + side) / 2);
    }
    return at;
  };
  const auto head_of = [&](const cell& at) -> std::size_t& {
    return heads[(((at[0] * 73'856'093) + (at[1] * 19'349'663) + at[2]) * 0x9e3779b97f4a7c15 >>
                  24U) &
                 (heads.size() - 1)];
  };
  const auto is_hidden = [&](const found_spot& next) {
    const cell low = cell_of(next, -1);
    const cell high = cell_of(next, 1);
    for (std::uint64_t corner = 0; corner < 8; ++corner) {
      const cell at{low[0] + (corner & 1U), low[1] + (corner >> 1U & 1U), low[2] + (corner >> 2U)};
      if (at[0] > high[0] || at[1] > high[1] || at[2] > high[2]) continue;
      for (std::size_t kept = head_of(at); kept != none; kept = links[kept]) {
        if (hides(spots[kept], next)) return true;
      }
    }
    return false;
  };
  for (const found_spot& next : spots) {
    if (is_hidden(next)) continue;
    std::size_t& head = head_of(cell_of(next, 0));
    spots[links.size()] = next;
    links.push_back(std::exchange(head, links.size()));
  }
  spots.resize(links.size());
}

CLESPAN_DECL void sort_by_height(std::vector<found_spot>& spots) {
  std::sort(spots.begin(), spots.end(), [](const found_spot& a, const found_spot& b) {
    return a.height != b.height ? a.height > b.height : a.pixel < b.pixel;
  });
}

CLESPAN_DECL table positions_of(const std::vector<found_spot>& spots, std::size_t rank,
                                bool subpixel) {
  table out;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::vector<double> column;
    column.reserve(spots.size());
    for (const found_spot& spot : spots)
      column.push_back(spot.pixel.at(axis) + (subpixel ? spot.shift.at(axis) : 0));
    out.add(std::string_view("zyx").substr(axis + 3 - rank, 1), std::move(column));
  }
  return out;
}

CLESPAN_DECL std::vector<double> column_of(const std::vector<found_spot>& spots,
                                           double found_spot::* field) {
  std::vector<double> column;
  column.reserve(spots.size());
  for (const found_spot& spot : spots) column.push_back(spot.*field);
  return column;
}

}  // namespace clespan::detail
