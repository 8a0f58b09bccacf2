#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/impl/finite.hpp>
#include <clespan/base/limits.hpp>
#include <clespan/base/structuring_element.hpp>

namespace clespan::detail {

inline constexpr int most_structure_iterations = 1000;

using element_offset = std::array<std::int32_t, 3>;  // x first

CLESPAN_DECL void append_run(run_list& runs, const element_run& run) {
  if (!runs.empty()) {
    element_run& end = runs.back();
    if (end.last + 1 == run.first && end.dy == run.dy && end.dz == run.dz &&
        end.height == run.height && end.times == run.times) {
      end.last = run.last;
      return;
    }
  }
  runs.push_back(run);
}

CLESPAN_DECL void require_element_extents(std::string_view name, const dims& extents) {
  double pixels = 1;
  for (const std::size_t extent : extents) pixels *= static_cast<double>(extent);
  if (pixels == 0) fail<shape_error>({name, ": a footprint of shape ", extents, " has no pixels"});
  if (pixels > static_cast<double>(limit::window_pixels)) {
    fail<argument_error>({name, ": a footprint has the shape ", extents, ", but may have ",
                          limit::window_pixels, " pixels at most"});
  }
}

CLESPAN_DECL void require_heights_fit(const dims& heights, const dims& element) {
  if (heights != element) {
    fail<shape_error>(
        {"with_heights: heights has the shape ", heights, ", but the footprint ", element});
  }
}

CLESPAN_DECL element_offset element_sides(const dims& extents) {
  element_offset sides{1, 1, 1};
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    sides[axis] = static_cast<std::int32_t>(extents[extents.size() - 1 - axis]);
  return sides;
}

/// Where a run starts, in the row-major order of the element's box.
CLESPAN_DECL std::size_t position_of_run(const element_data& element, const element_run& run) {
  const element_offset sides = element_sides(element.extents);
  const auto [x, y, z] = element.centre;
  const std::int32_t position =
      ((((run.dz + z) * sides[1]) + run.dy + y) * sides[0]) + run.first + x;
  return static_cast<std::size_t>(position);
}

/// An element without members, whose centre is at extent / 2.
CLESPAN_DECL element_data blank_element(std::string_view name, const dims& extents) {
  require_element_extents(name, extents);
  const element_offset sides = element_sides(extents);
  return {extents, {sides[0] / 2, sides[1] / 2, sides[2] / 2}, {}};
}

/// `frame` with the members that `is_member` picks, by row-major position and offset.
CLESPAN_DECL element_data choose_members(
    element_data frame, function_ref<bool(std::size_t, const element_offset&)> is_member) {
  const element_offset sides = element_sides(frame.extents);
  const auto [x, y, z] = frame.centre;
  frame.runs.clear();
  std::size_t position = 0;
  for (std::int32_t dz = -z; dz < sides[2] - z; ++dz) {
    for (std::int32_t dy = -y; dy < sides[1] - y; ++dy) {
      for (std::int32_t dx = -x; dx < sides[0] - x; ++dx) {
        if (is_member(position++, {dx, dy, dz})) append_run(frame.runs, {dx, dx, dy, dz});
      }
    }
  }
  return frame;
}

CLESPAN_DECL void require_value_for_each(std::string_view name, const dims& extents,
                                         std::size_t values) {
  if (values != dense_bytes(extents, 1))
    fail<shape_error>({name, ": ", values, " values do not fill the shape ", extents});
}

CLESPAN_DECL element_data element_data::of(const dims& extents, std::span<const double> values) {
  const element_data frame = blank_element("structuring_element", extents);
  require_value_for_each("structuring_element", extents, values.size());
  element_data made = choose_members(
      frame, [&](std::size_t position, const element_offset&) { return values[position] != 0; });
  if (made.runs.empty())
    fail<argument_error>({"structuring_element: the footprint is empty, as all its values are 0"});
  return made;
}

CLESPAN_DECL element_data element_data::box(const dims& extents) {
  return blank_element("footprint_rectangle", extents).complement();
}

CLESPAN_DECL element_data element_data::ball(std::string_view name, std::size_t rank, double radius,
                                             int power) {
  const double widest = std::pow(limit::window_pixels, 1 / static_cast<double>(rank));
  const auto most = static_cast<int>((widest - 0.5) / 2);
  const bool valid = radius >= 0 && radius < most + 1;
  if (!valid)
    fail<argument_error>({name, ": radius is ", radius, ", but must be from 0 to ", most});
  const auto raised = [power](double value) {
    return power == 1 ? std::abs(value) : value * value;
  };
  return choose_members(blank_element(name, dims(rank, (2 * static_cast<std::size_t>(radius)) + 1)),
                        [&](std::size_t, const element_offset& at) {
                          return raised(at[0]) + raised(at[1]) + raised(at[2]) <= raised(radius);
                        });
}

CLESPAN_DECL element_data element_data::neighbors(std::size_t rank, int connectivity) {
  constexpr std::string_view name = "generate_binary_structure";
  if (connectivity < 1 || connectivity > static_cast<int>(rank))
    fail<argument_error>({name, ": axes is ", connectivity, ", but must be from 1 to ", rank});
  return choose_members(
      blank_element(name, dims(rank, 3)), [&](std::size_t, const element_offset& at) {
        return std::abs(at[0]) + std::abs(at[1]) + std::abs(at[2]) <= connectivity;
      });
}

CLESPAN_DECL bool element_data::is_flat() const {
  return std::all_of(runs.begin(), runs.end(),
                     [](const element_run& run) { return run.height == 0; });
}

CLESPAN_DECL std::vector<std::uint8_t> element_data::members() const {
  std::vector<std::uint8_t> marks(dense_bytes(extents, 1));
  for (const element_run& run : runs)
    std::fill_n(marks.data() + position_of_run(*this, run), run.length(), std::uint8_t{1});
  return marks;
}

CLESPAN_DECL element_data element_data::with_origin(std::span<const std::int64_t> origin) const {
  const element_offset sides = element_sides(extents);
  element_data moved = *this;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    const std::int64_t shift = origin[origin.size() - 1 - axis];
    const std::int32_t middle = sides[axis] / 2;
    if (shift < -middle || shift >= sides[axis] - middle) {
      fail<argument_error>({"with_origin: origin is ", shift, ", but must be from ", -middle,
                            " to ", sides[axis] - middle - 1, " along an axis of extent ",
                            sides[axis]});
    }
    moved.centre[axis] = middle + static_cast<std::int32_t>(shift);
  }
  for (element_run& run : moved.runs) {
    run.first += centre[0] - moved.centre[0];
    run.last += centre[0] - moved.centre[0];
    run.dy += centre[1] - moved.centre[1];
    run.dz += centre[2] - moved.centre[2];
  }
  return moved;
}

CLESPAN_DECL element_data element_data::with_heights(std::span<const double> heights) const {
  require_value_for_each("with_heights", extents, heights.size());
  element_data raised{extents, centre, {}};
  for (const element_run& run : runs) {
    std::size_t position = position_of_run(*this, run);
    for (std::int32_t dx = run.first; dx <= run.last; ++dx) {
      const double height = heights[position++];
      require_finite("with_heights", "a height", height);
      append_run(raised.runs, {dx, dx, run.dy, run.dz, height});
    }
  }
  return raised;
}

CLESPAN_DECL element_data element_data::without_centre() const {
  element_data rest{extents, centre, {}};
  for (const element_run& run : runs) {
    if (run.dy != 0 || run.dz != 0 || run.first > 0 || run.last < 0) {
      rest.runs.push_back(run);
      continue;
    }
    if (run.first < 0) rest.runs.push_back({run.first, -1, 0, 0, run.height});
    if (run.last > 0) rest.runs.push_back({1, run.last, 0, 0, run.height});
  }
  if (rest.runs.empty())
    fail<argument_error>({"without_centre: the footprint is empty without its centre"});
  return rest;
}

CLESPAN_DECL element_data element_data::complement() const {
  const std::vector<std::uint8_t> marks = members();
  return choose_members(
      *this, [&](std::size_t position, const element_offset&) { return marks[position] == 0; });
}

/// Each offset of `a` plus each of `b`, in order.
CLESPAN_DECL run_list minkowski_sum(const run_list& a, const run_list& b) {
  const auto before = [](const element_run& p, const element_run& q) {
    return std::tie(p.dz, p.dy, p.first) < std::tie(q.dz, q.dy, q.first);
  };
  run_list sum;
  for (const element_run& step : b) {
    run_list moved;
    for (const element_run& run : a)
      moved.push_back(
          {run.first + step.first, run.last + step.last, run.dy + step.dy, run.dz + step.dz});
    run_list both(sum.size() + moved.size());
    std::merge(sum.begin(), sum.end(), moved.begin(), moved.end(), both.begin(), before);
    sum.clear();
    for (const element_run& run : both) {
      if (!sum.empty() && sum.back().dz == run.dz && sum.back().dy == run.dy &&
          run.first <= sum.back().last + 1) {
        sum.back().last = (std::max)(sum.back().last, run.last);
      } else {
        sum.push_back(run);
      }
    }
  }
  return sum;
}

CLESPAN_DECL element_data element_data::iterated(int iterations) const {
  constexpr std::string_view name = "iterate_structure";
  if (iterations < 1 || iterations > most_structure_iterations) {
    fail<argument_error>({name, ": iterations is ", iterations, ", but must be from 1 to ",
                          most_structure_iterations});
  }
  if (!is_flat()) fail<argument_error>({name, ": the element has heights, but must be flat"});
  element_data grown = *this;
  for (std::size_t& extent : grown.extents)
    extent = ((extent - 1) * static_cast<std::size_t>(iterations)) + 1;
  require_element_extents(name, grown.extents);
  for (std::int32_t& index : grown.centre) index *= iterations;
  for (int step = 1; step < iterations; ++step) grown.runs = minkowski_sum(grown.runs, runs);
  return grown;
}

}  // namespace clespan::detail
