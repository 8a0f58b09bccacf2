// Tiles work out their halo from what the callable does, or refuse it.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/expr/operators.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/generate.hpp>
#include <clespan/ops/layout.hpp>
#include <clespan/ops/pointwise/copy.hpp>
#include <clespan/tiles.hpp>

#include "tiles/volumes.hpp"
#include "tiles/whole_volumes.hpp"

namespace {

using support::random_pixels;
using support::values_of;
using volumes::recorded;
using volume = cle::device_array<float, 3>;
using whereabouts = cle::tile<3>;
using work = std::function<volume(const volume&)>;
using placed_work = std::function<volume(const volume&, const whereabouts&)>;
using widths = cle::shape<3>;

const cle::host_array<float, 3>& scene() {
  static const auto pixels = random_pixels<float>(cle::shape{23, 29, 37}, 1);
  return pixels;
}

/// Reads 4 sigma far.
volume blur(const volume& pixels, double sigma) { return cle::gaussian_blur(pixels, sigma); }

cle::tile_options in_cubes(const cle::halo& halo = {}) {
  return {.halo = halo, .largest_tile = {12, 15, 19}};
}

placed_work anywhere(const work& step) {
  return [step](const volume& pixels, const whereabouts&) { return step(pixels); };
}

std::vector<float> untiled(const placed_work& step) {
  return values_of(cle::pull(step(cle::push(scene()), {{}, {}, scene().shape()})));
}

/// Checks the result with probes and without, and returns the halo that probes find.
widths halo_of(const placed_work& step, cle::tile_options options = in_cubes()) {
  const auto expected = untiled(step);
  const widths found = cle::plan_tiles(scene(), step, options).halo;
  CHECK(std::ranges::equal(cle::apply_tiled(scene(), step, options), expected));
  options.working_bytes_per_pixel = 32;
  CHECK(std::ranges::equal(cle::apply_tiled(scene(), step, options), expected));
  return found;
}

widths halo_of(const work& step, const cle::tile_options& options = in_cubes()) {
  return halo_of(anywhere(step), options);
}

void run(const work& step) { static_cast<void>(cle::apply_tiled(scene(), step, in_cubes())); }

/// Adds the pixel two to the right.
const cle::kernel& add_right() {
  static const cle::kernel kernel = cle::program::from_string(R"(
    kernel void add_right(global const float* src, global float* dst) {
      const size_t x = get_global_id(0), width = get_global_size(0);
      const size_t row = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * width;
      dst[row + x] = src[row + x] + src[row + min(x + 2, width - 1)];
    })")
                                        .kernel();
  return kernel;
}

volume launched(const cle::kernel& kernel, const volume& pixels) {
  volume result = cle::create_like(pixels);
  kernel(pixels, result);
  return result;
}

/// Moves the pixels one to the left, on the host.
volume through_host(const volume& pixels) {
  auto host = cle::pull(pixels);
  for (std::size_t at = 0; at < host.size(); ++at) {
    if ((at + 1) % host.extent(2) != 0) host[at] = host[at + 1];
  }
  return cle::push(host);
}

/// Blurs by 1, but the probes and the first tiles, which end before plane 18, by 0.5.
volume late_blur(const volume& pixels, const whereabouts& where) {
  volume result = blur(pixels, 0.5);
  if (where.probe || where.origin[0] + where.core_origin[0] + where.core_shape[0] <= 18) {
    return result;
  }
  const std::size_t first = 18 - std::min<std::size_t>(18, where.origin[0]);
  const cle::shape rest{pixels.extent(0) - first, pixels.extent(1), pixels.extent(2)};
  cle::copy(blur(pixels, 1).region({first, 0, 0}, rest), result.region({first, 0, 0}, rest));
  return result;
}

struct own_accessor {
  using element_type = float;
  using reference = float&;
  using data_handle_type = float*;
  using offset_policy = own_accessor;
  static float& access(float* pixels, std::size_t at) { return pixels[at]; }
  static float* offset(float* pixels, std::size_t at) { return pixels + at; }
};

}  // namespace

TEST_CASE("a blur with no halo given has no seams") {
  const auto src = random_pixels<float>(cle::shape{40, 40, 40}, 2);
  const work smooth = [](const volume& pixels) { return blur(pixels, 2); };
  const cle::tile_options options{.memory_budget = 200'000};
  CHECK(cle::plan_tiles(src, smooth, options).tile_count > 1);
  CHECK(std::ranges::equal(cle::apply_tiled(src, smooth, options),
                           cle::pull(smooth(cle::push(src)))));
}

TEST_CASE("the halos of a chain add up, and branches take the widest") {
  CHECK(halo_of([](const volume& p) { return cle::evaluate(p * 2); }) == widths{0, 0, 0});
  CHECK(halo_of([](const volume& p) {
          return cle::gaussian_blur(blur(p, 0.5) * 2, {0, 0.25, 1});
        }) == widths{2, 3, 6});
  CHECK(halo_of([](const volume& p) {
          return cle::evaluate(blur(p, 0.5) - cle::gaussian_blur(p, {0.25, 1, 0}));
        }) == widths{2, 4, 2});
  const auto in_place = [](const volume& p) {
    volume own = p.clone();
    for (int round = 0; round < 3; ++round) {
      cle::gaussian_blur(own, own, 0.25);
      own.reserve(2 * p.size());  // which moves the pixels
    }
    return own;
  };
  CHECK(halo_of(in_place) == widths{3, 3, 3});
}

TEST_CASE("a given halo is the least, and wrap takes a whole axis") {
  const work smooth = [](const volume& p) { return blur(p, 1); };
  CHECK(halo_of(smooth, in_cubes({0, 3, 5})) == widths{4, 4, 5});
  CHECK(halo_of([](const volume& p) {
          return cle::gaussian_blur(p, {0, 0.5, 0}, {cle::border::wrap});
        }) == widths{0, 28, 0});
  CHECK(halo_of(smooth, {.largest_tile = {1, 29, 37}}) == widths{4, 4, 4});
}

TEST_CASE("views are followed to their place in the tile") {
  for (const std::size_t axis : {0U, 2U}) {
    const work by_plane = [axis](const volume& p) {
      volume own = p.clone();
      for (std::size_t at = 0; at < p.extent(axis); ++at) {
        cle::gaussian_blur(own.slice(axis, at), own.slice(axis, at), {0.25, 0.5});
        cle::copy(cle::gaussian_blur(own.slice(axis, at), {0.25, 0}), own.slice(axis, at));
      }
      return own;
    };
    const widths expected = axis == 0 ? widths{0, 2, 2} : widths{2, 2, 0};
    CHECK(halo_of(by_plane, {.largest_tile = {12, 15, 37}}) == expected);
    if (axis == 0) CHECK(halo_of(by_plane, {.largest_tile = {1, 15, 37}}) == expected);
  }
  CHECK(halo_of([](const volume& p, const whereabouts& where) {
          return cle::crop(blur(p, 0.5), where.core_origin, where.core_shape);
        }) == widths{2, 2, 2});
  CHECK(halo_of([](const volume& p) {
          const auto flat = cle::evaluate(blur(p, 0.5).reshape(cle::shape{p.size()}) * 2);
          return cle::gaussian_blur(flat.reshape(p.shape()), {0, 0, 0.25});
        }) == widths{2, 2, 3});

  const auto core_only = [](const volume& p, const whereabouts& where) {
    return cle::gaussian_blur(p.region(where.core_origin, where.core_shape), 0.5);
  };
  REQUIRE_FAILS(cle::apply_tiled(scene(), core_only, in_cubes(4)), cle::argument_error,
                "gaussian_blur is given only the core");
}

TEST_CASE("copies of planes and boxes are followed like views") {
  const auto by_plane = [](const volume& p) {
    volume result = cle::create_like(p);
    for (std::size_t z = 0; z < p.extent(0); ++z) {
      cle::copy_slice(cle::gaussian_blur(cle::copy_slice(p, z), 0.5), result, z);
    }
    return result;
  };
  CHECK(halo_of(by_plane) == widths{0, 2, 2});
  REQUIRE_FAILS(run([](const volume& p) { return cle::evaluate(p - cle::copy_slice(p, 0)); }),
                cle::argument_error, "shifted");

  const auto field = cle::push(random_pixels<float>(cle::shape{29, 37}, 4));
  CHECK(halo_of([&](const volume& p, const whereabouts& where) {
          const auto own =
              field.region({where.origin[1], where.origin[2]}, {p.extent(1), p.extent(2)});
          return cle::crop(p + cle::gaussian_blur(own, 0.5), where.core_origin, where.core_shape);
        }) == widths{0, 2, 2});
}

TEST_CASE("only work that knows its place may write a part of its tile") {
  const work first_plane_cleared = [](const volume& p) {
    volume own = p.clone();
    cle::set(own.slice(0, 0), 0);
    return own;
  };
  REQUIRE_FAILS(run(first_plane_cleared), cle::argument_error, "only in part");
  REQUIRE_FAILS(run([&](const volume& p) { return blur(first_plane_cleared(p), 0.5); }),
                cle::argument_error, "gaussian_blur uses a tile that was written only in part");
  CHECK(halo_of([&](const volume& p, const whereabouts& where) {
          return where.origin[0] == 0 ? first_plane_cleared(p) : p.clone();
        }) == widths{0, 0, 0});

  const auto channels = random_pixels<float>(cle::shape{3, 29, 37}, 5);
  CHECK(std::ranges::equal(cle::apply_tiled(channels, first_plane_cleared, in_cubes()),
                           cle::pull(first_plane_cleared(cle::push(channels)))));

  const work all_planes_cleared = [](const volume& p) {
    volume own = p.clone();
    for (std::size_t x = 0; x < p.extent(2); ++x) cle::set(own.slice(2, x), 0);
    return own;
  };
  CHECK_NOTHROW(run(all_planes_cleared));
}

TEST_CASE("another channel counts as the tile, and a kernel does not") {
  const volume other = cle::push(random_pixels<float>(scene().shape(), 3));
  CHECK(halo_of([&](const volume& p, const whereabouts& where) {
          return cle::evaluate(p + cle::gaussian_blur(other.region(where.origin, p.shape()), 0.5));
        }) == widths{2, 2, 2});
  CHECK(halo_of([&](const volume& p, const whereabouts& where) {
          const auto field = other.slice(0, 0).region({where.origin[1], where.origin[2]},
                                                      {p.extent(1), p.extent(2)});
          return cle::evaluate(p + cle::gaussian_blur(field, 0.5));
        }) == widths{0, 2, 2});
  CHECK(halo_of([](const volume& p) {
          auto weights = cle::create(cle::shape{4, 4, 4});  // the shape of the first probe
          cle::set_ramp_x(weights);
          return blur(p, 0.25);
        }) == widths{1, 1, 1});
}

TEST_CASE("what cannot be followed needs a halo, which is added to the library's") {
  const auto refused_or_added = [](const work& own, const char* words) {
    const work chain = [&](const volume& p) { return blur(own(blur(p, 0.5)), 0.25); };
    REQUIRE_FAILS(run(chain), cle::argument_error, words);
    REQUIRE_FAILS(run(chain), cle::argument_error, ".halo");
    CHECK(halo_of(chain, in_cubes({0, 0, 2})) == widths{3, 3, 5});
  };
  refused_or_added([](const volume& p) { return launched(add_right(), p); }, "with_reach");
  refused_or_added(through_host, "pull takes the pixels");
  refused_or_added(
      [](const volume& p) {
        volume result = cle::create_like(p);
        const cle::stream line = p.stream();
        REQUIRE(clEnqueueCopyBuffer(line.native_handle(), p.native_handle(), result.native_handle(),
                                    0, 0, p.size_bytes(), 0, nullptr, nullptr) == CL_SUCCESS);
        return result;
      },
      "native_handle");
  refused_or_added(
      [](const volume& p) {
        volume result = p.clone();
        const cle::shape rest{p.extent(0), p.extent(1), p.extent(2) - 1};
        cle::copy(p.region({0, 0, 1}, rest), result.region({}, rest));
        return result;
      },
      "shifted");

  const work elsewhere = [](const volume& p) {
    return cle::evaluate(std::async(std::launch::async, [&] { return blur(p, 0.5); }).get() * 2);
  };
  REQUIRE_FAILS(run(elsewhere), cle::argument_error, "another thread");
  CHECK(halo_of(elsewhere, in_cubes(2)) == widths{2, 2, 2});
  CHECK(halo_of([](const volume& p) { return cle::push(cle::pull(p)); }, in_cubes(0)) ==
        widths{0, 0, 0});
  const cle::kernel stated = add_right().with_reach({0, 0, 2});
  CHECK(halo_of([&](const volume& p) { return launched(stated, blur(p, 0.25)); }) ==
        widths{1, 1, 3});
}

TEST_CASE("work that depends on position is refused, unless it is asked for by tile") {
  const work ramp = [](const volume& p) {
    volume result = cle::create_like(p);
    cle::set_ramp_x(result);
    return result;
  };
  const work row_of_positions = [](const volume& p) {
    auto row = cle::create(cle::shape{p.extent(2)});
    cle::set_ramp_x(row);
    return cle::evaluate(p + row);
  };
  const work caught = [&](const volume& p) {
    try {
      return ramp(p);
    } catch (...) {
      return p.clone();
    }
  };
  for (const work& step : {ramp, row_of_positions, caught}) {
    REQUIRE_FAILS(run(step), cle::argument_error,
                  "apply_tiled: set_ramp_x depends on where a pixel is");
  }
  REQUIRE_FAILS(cle::plan_tiles(scene(), ramp), cle::argument_error, "no whole-volume form");
  REQUIRE_FAILS(cle::pull(cle::tiled_volume(scene()).map(ramp)), cle::argument_error,
                "cle::by_tile(work)");

  const auto by_tile = cle::apply_tiled(scene(), cle::by_tile(ramp), in_cubes());
  CHECK(std::array{by_tile(3, 4, 18), by_tile(3, 4, 19)} == std::array{18.0f, 0.0f});
  CHECK(std::ranges::equal(
      cle::pull(cle::tiled_volume(scene(), in_cubes()).map(cle::by_tile(ramp))), by_tile));
  REQUIRE_FAILS(run([&](const volume& p) { return ramp(cle::by_tile(ramp)(p)); }),
                cle::argument_error, "set_ramp_x");
}

TEST_CASE("work that needs the whole image is refused, and its whole-volume form named") {
  const auto mask = [](const volume& p) { return cle::threshold_otsu(p); };
  const auto objects = [](const volume& p) { return cle::connected_component_labeling(p > 90); };
  REQUIRE_FAILS(cle::apply_tiled(scene(), mask), cle::argument_error,
                "Use threshold_otsu of a cle::tiled_volume");
  REQUIRE_FAILS(cle::apply_tiled(scene(), objects, in_cubes(5)), cle::argument_error,
                "Use connected_component_labeling of a cle::tiled_volume");
  REQUIRE_FAILS(run([](const volume& p) { return cle::distance_transform(p > 90); }),
                cle::argument_error, "Use distance_transform of a cle::tiled_volume");
  REQUIRE_FAILS(
      run([](const volume& p) { return cle::evaluate(p / cle::maximum_of_all_pixels(p)); }),
      cle::argument_error, "maximum_of_all_pixels needs the whole image");
  CHECK(halo_of([](const volume& p) {
          const auto weights = cle::push(std::vector<float>{1, 2, 5});
          return cle::evaluate(p / cle::maximum_of_all_pixels(weights));
        }) == widths{0, 0, 0});

  const auto by_tile = cle::apply_tiled(scene(), cle::by_tile(mask), in_cubes());
  const cle::shape first{12, 15, 19};
  CHECK(values_of(cle::pull(cle::push(by_tile).region({}, first))) ==
        values_of(cle::pull(cle::threshold_otsu(cle::push(scene()).region({}, first)))));
}

TEST_CASE("a later tile that needs more halo gets it", "[threads]") {
  const auto expected = untiled(late_blur);
  cle::tile_options options = in_cubes();
  options.devices = cle::process_group().own_devices();
  CHECK(cle::plan_tiles(scene(), late_blur, options).halo == widths{2, 2, 2});
  recorded<float> dst{cle::host_array<float, 3>(scene().shape())};
  cle::apply_tiled(scene(), dst, late_blur, options);
  CHECK(dst.written_once());
  CHECK(std::ranges::equal(dst.pixels, expected));

  recorded<float> seen{cle::host_array<float, 3>(scene().shape())};
  const auto visit = [&](const volume& pixels, const whereabouts& where) {
    volume result = cle::create_like(pixels);
    try {
      result = late_blur(pixels, where);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the next step must throw again
    }
    const auto core = cle::pull(result.region(where.core_origin, where.core_shape));
    cle::position<3> origin = where.origin;
    for (std::size_t axis = 0; axis < 3; ++axis) origin[axis] += where.core_origin[axis];
    if (!where.probe) seen.write(origin, core.view());
  };
  cle::for_each_tile(scene(), visit, in_cubes());
  CHECK(seen.written_once());
  CHECK(std::ranges::equal(seen.pixels, expected));

  const auto own_kernel = [](const volume& p, const whereabouts&) { launched(add_right(), p); };
  REQUIRE_FAILS(cle::for_each_tile(scene(), own_kernel), cle::argument_error, "with_reach");
}

TEST_CASE("work in place that turns out to need a halo changes nothing") {
  auto pixels = scene().clone();
  const work smooth = [](const volume& p) { return blur(p, 0.5); };
  for (const double stated : {0.0, 16.0}) {
    cle::tile_options options = in_cubes();
    options.working_bytes_per_pixel = stated;
    REQUIRE_FAILS(cle::apply_tiled(pixels, pixels, smooth, options), cle::argument_error,
                  "dst overlaps src");
  }
  const cle::mdspan<float, cle::dextents<std::size_t, 3>, cle::layout_right, own_accessor> same(
      pixels.data(), 23, 29, 37);
  REQUIRE_FAILS(cle::apply_tiled(pixels, same, smooth), cle::argument_error, "dst overlaps src");
  cle::apply_tiled(same, same, [](const volume& p) { return p.clone(); }, in_cubes());
  CHECK(std::ranges::equal(pixels, scene()));
}

TEST_CASE("the steps of a tiled_volume find their halos in every pass", "[threads]") {
  const work first = [](const volume& p) { return blur(p, 0.25); };
  const auto bright = [](const volume& p) { return p > 52; };
  const volume smooth = late_blur(first(cle::push(scene())), {{}, {}, scene().shape()});
  const auto objects = cle::connected_component_labeling(bright(smooth));
  for (const double stated : {0.0, 64.0}) {
    cle::tile_options options = in_cubes();
    options.devices = cle::process_group().own_devices();
    options.working_bytes_per_pixel = stated;
    const auto chain = cle::tiled_volume(scene(), options).map(first).map(late_blur);
    CHECK(values_of(cle::pull(chain)) == values_of(cle::pull(smooth)));
    CHECK(cle::threshold_otsu_value(chain) == cle::threshold_otsu_value(smooth));
    cle::host_array<float, 3> part({14, 5, 20});
    cle::pull(chain, part, {7, 12, 9});
    CHECK(values_of(part) == values_of(cle::pull(smooth.region({7, 12, 9}, part.shape()))));

    const auto labels = cle::connected_component_labeling(chain.map(bright));
    CHECK(values_of(cle::pull(labels)) == values_of(cle::pull(objects)));
    whole::check_table(cle::labels_statistics(labels, chain),
                       cle::labels_statistics(objects, smooth), 1e-12);
    const auto soften = [](const auto& p) { return cle::gaussian_blur(p, 0.25); };
    CHECK(values_of(cle::pull(labels.map(soften))) == values_of(cle::pull(soften(objects))));
  }

  const auto expected = untiled(anywhere([&](const volume& p) { return through_host(first(p)); }));
  const auto start = cle::tiled_volume(scene(), in_cubes()).map(first);
  REQUIRE_FAILS(cle::pull(start.map(through_host)), cle::argument_error, "map: pull takes");
  CHECK(values_of(cle::pull(start.map(through_host, 1))) == expected);
  CHECK(values_of(cle::pull(
            cle::tiled_volume(scene(), in_cubes(1)).map(first).map(through_host))) == expected);
}
