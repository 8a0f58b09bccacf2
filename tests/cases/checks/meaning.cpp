// What holds whatever the formula: the rule for axes of extent 1, and each row's properties.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "checks.hpp"

namespace cases {
namespace {

using axis_order = std::array<std::size_t, 3>;

axis_order inverse(const axis_order& order) {
  axis_order back{};
  for (std::size_t axis = 0; axis < 3; ++axis) back.at(order.at(axis)) = axis;
  return back;
}

/// A list of points with `to` columns for `from`, as for an image that was transposed by `order`.
image with_columns(const image& list, std::size_t from, std::size_t to, const axis_order& order) {
  const auto count = static_cast<std::ptrdiff_t>(list.size() / from);
  return generate({1, count, static_cast<std::ptrdiff_t>(to)}, [&](const point& p) {
    const std::size_t axis = order.at(static_cast<std::size_t>(p[2]) + 3 - to);
    if (axis + from < 3) return 0.0;
    return list.pixels.at((static_cast<std::size_t>(p[1]) * from) + axis + from - 3);
  });
}

trial rearranged(trial attempt, const axis_order& order, std::size_t rank) {
  attempt.how.order = order;
  for (std::size_t k = 0; k < attempt.inputs.size(); ++k) {
    const erased_input& kind = attempt.row->inputs[k];
    image& pixels = attempt.inputs[k];
    if (kind.use == role::positions) {
      pixels = with_columns(pixels, attempt.where.rank, rank, order);
    } else if (kind.form.rank == 0) {
      pixels = transposed(pixels, order);
      attempt.formats[k].rank = rank;
    }
  }
  return attempt;
}

trial with_intensities(trial attempt, const std::function<double(double)>& change) {
  bool any_changed = false;
  for (std::size_t k = 0; k < attempt.inputs.size(); ++k) {
    if (attempt.row->inputs[k].use != role::intensity) continue;
    attempt.inputs[k] = each_pixel(attempt.inputs[k], change);
    any_changed = true;
  }
  if (!any_changed) FAIL_CHECK("the property needs an input that is an intensity");
  return attempt;
}

void check_intensities(const trial& original) {
  constexpr double flat = 37;
  const description& row = *original.row;
  const auto expect = [&](const trial& changed, const image& expected, double size,
                          const char* what) {
    const array got = changed.run();
    expect_no(disagreement(got, got.pulled(), expected, row.tolerance * size),
              original.title() + ", " + what);
  };
  if ((row.properties & (keeps_flat | flat_gives_zero)) != 0) {
    const trial level = with_intensities(original, [](double) { return flat; });
    const double answer = (row.properties & keeps_flat) != 0 ? flat : 0;
    expect(level, image(level.run().extents(), answer), flat, "flat");
  }
  if ((row.properties & (follows_offset | ignores_offset)) != 0) {
    // In 64ths, so that adding to a float loses nothing.
    const trial base = with_intensities(original, [](double v) { return std::round(v * 64) / 64; });
    const double shift = (row.properties & follows_offset) != 0 ? 20 : 0;
    const image expected = each_pixel(base.run().pulled(), [&](double v) { return v + shift; });
    expect(with_intensities(base, [](double v) { return v + 20; }), expected, magnitude(expected),
           "plus 20");
  }
  if ((row.properties & (follows_scale | ignores_scale)) != 0) {
    const double factor = (row.properties & follows_scale) != 0 ? 2 : 1;
    const image expected =
        each_pixel(original.run().pulled(), [&](double v) { return v * factor; });
    expect(with_intensities(original, [](double v) { return v * 2; }), expected,
           magnitude(expected), "times 2");
  }
}

void check_symmetries(const trial& original) {
  const description& row = *original.row;
  if ((row.properties & commutes) == 0) return;
  const image plain = original.run().pulled();
  const bool moves = plain.extents == original.where.extents;
  const auto expect = [&](const trial& changed, const image& moved, const std::string& what) {
    const array got = changed.run();
    const bool ids = (row.properties & up_to_ids) != 0;
    expect_no(disagreement(got, ids ? renumbered(got.pulled()) : got.pulled(),
                           ids ? renumbered(moved) : moved, row.tolerance * magnitude(plain)),
              original.title() + ", " + what);
  };
  for (std::size_t axis = 3 - row.rank; axis < 3; ++axis) {
    if ((row.properties & commutes_with_flips) == 0) break;
    const std::array along{axis == 0, axis == 1, axis == 2};
    trial mirrored = original;
    for (std::size_t k = 0; k < mirrored.inputs.size(); ++k) {
      if (row.inputs[k].form.rank == 0) mirrored.inputs[k] = flipped(mirrored.inputs[k], along);
    }
    expect(mirrored, moves ? flipped(plain, along) : plain,
           std::string("flipped in ") + "zyx"[axis]);
  }
  if ((row.properties & commutes_with_transposes) != 0) {
    const axis_order order = row.rank == 3 ? axis_order{2, 0, 1} : axis_order{0, 2, 1};
    expect(rearranged(original, order, row.rank), moves ? transposed(plain, order) : plain,
           "transposed");
  }
}

void check_locality(const trial& original, std::ptrdiff_t reach, double outlier) {
  // Near a corner, so that most of the scene is out of reach.
  const point spot{original.where.rank == 3 ? 1 : 0, 2, 1};
  trial spoilt = original;
  spoilt.inputs[0][spot] = original.formats[0].stored(outlier, true);
  const image expected = original.run().pulled();
  const array result = spoilt.run();
  image got = result.pulled();
  REQUIRE(spot[2] + reach + 1 < got.extents[2]);
  for (const point& p : got.points()) {
    const auto is_near = [&](std::ptrdiff_t step) { return std::abs(step) <= reach; };
    if (std::ranges::all_of(minus(p, spot), is_near)) got[p] = expected[p];
  }
  expect_no(disagreement(result, got, expected, original.row->tolerance * magnitude(expected)),
            original.title() + ", with one pixel of " + std::to_string(spoilt.inputs[0][spot]));
}

void check_sampling(const trial& coarse, double tolerance) {
  const point& size = coarse.where.extents;
  trial fine = coarse;
  fine.how.refinement = 3;
  for (std::size_t k = 0; k < fine.inputs.size(); ++k) {
    if (!coarse.covers_scene(k)) continue;
    fine.inputs[k] = generate({size[0], size[1], 3 * size[2]}, [&](const point& p) {
      return coarse.inputs[k][{p[0], p[1], p[2] / 3}];
    });
  }
  const image expected = coarse.run().pulled();
  image got = fine.run().pulled();
  if (expected.extents == size) {
    got = generate(size, [&](const point& p) { return got[{p[0], p[1], (3 * p[2]) + 1}]; });
  }
  expect_no(mismatch(got, expected, tolerance * magnitude(expected)),
            coarse.title() + ", sampled three times as finely");
}

TEST_CASE("an axis of extent 1 does not count", "[extent_1]") {
  for_each_row([](const description& row) {
    if (row.on_plane == nullptr || row.sees_every_axis) return;
    const trial plane(row, small_scene(2), row.sampled);
    const image expected(plane.run().pulled().pixels);
    for (const axis_order& order : {axis_order{0, 1, 2}, {1, 0, 2}, {1, 2, 0}}) {
      trial solid = rearranged(plane, order, 3);
      solid.call = row.returning.at(row.sampled);
      const array result = solid.run();
      image got = result.pulled();
      if (row.gives_positions) got = with_columns(got, 3, 2, inverse(order));
      expect_no(disagreement(result, got.pixels, expected, row.tolerance * magnitude(expected)),
                solid.title());
    }
  });
}

TEST_CASE("rows have the properties that they claim", "[properties]") {
  for_each_row([](const description& row) {
    for (const std::size_t type : types_to_try(row)) {
      const trial original(row, small_scene(row.rank), type);
      check_intensities(original);
      check_symmetries(original);
      if (row.reach) check_locality(original, *row.reach, 1e9);
      if (row.reach && original.formats[0].is_real()) check_locality(original, *row.reach, nan);
      if (row.sampling_tolerance) check_sampling(original, *row.sampling_tolerance);
    }
  });
}

}  // namespace
}  // namespace cases
