#include <catch2/catch_approx.hpp>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/expr/frames.hpp>
#include <clespan/io/mesh.hpp>
#include <clespan/ops/structure.hpp>

#include "structure_reference.hpp"

using namespace shapes;
using Catch::Approx;
using support::values_of;

namespace {

using numbers = std::vector<double>;
constexpr double pi = std::numbers::pi;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

volume skeleton_of(const volume& mask) { return cle::pull(cle::skeletonize(cle::push(mask))); }

auto picture(const std::vector<std::string>& rows) {
  cle::host_array<std::uint8_t, 2> mask(cle::shape{rows.size(), rows[0].size()});
  for (std::size_t i = 0; i < mask.size(); ++i) {
    mask[i] = rows[i / rows[0].size()].at(i % rows[0].size()) == '#' ? 1 : 0;
  }
  return cle::push(mask);
}

/// Above 0 within a ball of radius 10.
auto ball_heights() {
  return cle::push(drawn<float>({24, 24, 40}, [](double z, double y, double x) {
    return 10 - std::hypot(z - 11.3, y - 11.6, x - 27.9);
  }));
}

template <class T>
std::vector<T> values_in(const std::string& bytes, std::size_t offset, std::size_t count) {
  REQUIRE(offset + (count * sizeof(T)) <= bytes.size());
  std::vector<T> values(count);
  std::memcpy(values.data(), &bytes[offset], count * sizeof(T));
  return values;
}

}  // namespace

TEST_CASE("a skeleton keeps objects, tunnels and cavities, and is final") {
  for (const int percent : {15, 40, 70, 95}) {
    for (const cle::shape<3> extents : {cle::shape<3>{6, 7, 37}, cle::shape<3>{1, 20, 64}}) {
      CAPTURE(percent, extents);
      const volume mask = speckled(extents, percent);
      const volume skeleton = skeleton_of(mask);
      CHECK(topology_of(skeleton) == topology_of(mask));
      CHECK(std::ranges::includes(voxels_of(mask), voxels_of(skeleton)));
      CHECK(values_of(skeleton_of(skeleton)) == values_of(skeleton));
    }
  }
  for (const std::size_t side : {2U, 3U, 4U, 8U}) {
    const std::size_t left = voxels_of(skeleton_of(speckled({side, side, side}, 100))).size();
    CHECK(left == (side == 3 ? 3 : 1));
  }
}

TEST_CASE("a rod thins to its axis, which keeps its ends") {
  for (const auto& axis : std::vector<numbers>{{1, 0, 0}, {0, 0, 1}, {0, 1, 1}, {1, 2, 3}}) {
    CAPTURE(axis);
    const double norm = std::hypot(axis[0], axis[1], axis[2]);
    const auto off_axis = [&](double z, double y, double x) {
      const numbers p{z - 19.7, y - 19.7, x - 19.7};
      const double along = ((p[0] * axis[0]) + (p[1] * axis[1]) + (p[2] * axis[2])) / norm;
      const double t = std::clamp(along, -14.0, 14.0) / norm;
      return std::hypot(p[0] - (t * axis[0]), p[1] - (t * axis[1]), p[2] - (t * axis[2]));
    };
    const volume skeleton = skeleton_of(
        drawn({40, 40, 40}, [&](double z, double y, double x) { return off_axis(z, y, x) < 4; }));
    for (const voxel& p : voxels_of(skeleton)) CHECK(off_axis(p[0], p[1], p[2]) < 1.5);
    const cle::table branches = cle::skeleton_branches(cle::push(skeleton));
    REQUIRE(branches.rows() == 1);
    CHECK(branches.numbers("distance")[0] == Approx(28).margin(6));
  }
}

TEST_CASE("frames are thinned and traced alone") {
  const auto stack = cle::push(speckled({3, 9, 40}, 70));
  const auto skeletons = cle::skeletonize(cle::as_frames(stack));
  const cle::table all = cle::skeleton_branches(skeletons, {.spacing = {2, 1}});
  for (std::size_t frame = 0; frame < 3; ++frame) {
    const auto alone = cle::skeletonize(stack.slice(0, frame));
    CHECK(values_of(cle::pull(skeletons[frame])) == values_of(cle::pull(alone)));
    const auto number = static_cast<double>(frame);
    CHECK(all.filter("frame", number, number).numbers("length") ==
          cle::skeleton_branches(alone, {.spacing = {2, 1}}).numbers("length"));
  }
}

TEST_CASE("thinning reports its progress, and can be cancelled") {
  const auto cube = cle::push(speckled({12, 12, 12}, 100));
  numbers shares;
  static_cast<void>(cle::skeletonize(cube, {.progress = [&](double v) { shares.push_back(v); }}));
  REQUIRE(shares.size() > 4);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  std::atomic<bool> stop = false;
  REQUIRE_FAILS(
      cle::skeletonize(cube, {.progress = [&](double v) { stop = v > 0; }, .cancel = &stop}),
      cle::cancelled, "skeletonize");
}

TEST_CASE("branches of every kind") {
  const auto skeleton = picture({"#...#..#...#...##..",  //
                                 ".#.#......#.#...##.",  //
                                 "..#........#.....#.",  //
                                 "..#................",  //
                                 "..#................",  //
                                 ".#.#...............",  //
                                 "..#................"});
  const cle::table rows = cle::skeleton_branches(skeleton, {.spacing = {4, 3}});
  CHECK(std::ranges::equal(
      rows.text("kind"),
      std::vector<std::string>{"tip", "tip", "link", "cycle", "point", "cycle", "line"}));
  const auto column = [&](const char* name) { return cle::table(rows).numbers(name); };
  CHECK(column("label") == numbers{1, 1, 1, 1, 2, 3, 4});
  CHECK(std::ranges::equal(column("length"), numbers{10, 10, 8, 20, 0, 20, 14},
                           [](double a, double b) { return a == Approx(b); }));
  CHECK(column("distance")[6] == Approx(10));
  CHECK(column("pixels") == numbers{3, 3, 3, 4, 1, 4, 5});
  CHECK(column("start_x") == numbers{0, 4, 2, 2, 7, 11, 15});
  CHECK(column("end_y") == numbers{2, 2, 4, 4, 0, 0, 2});
  CHECK(column("end_degree") == numbers{3, 3, 3, 3, 0, 2, 1});
  const auto total = [&](const char* name) {
    return cle::skeleton_statistics(skeleton, {.spacing = {4, 3}}).numbers(name);
  };
  CHECK(total("branches") == numbers{4, 1, 1, 1});
  CHECK(total("end_points") == numbers{2, 0, 0, 2});
  CHECK(total("junctions") == numbers{2, 0, 0, 0});
  CHECK(total("cycles") == numbers{1, 0, 1, 0});
  CHECK(total("length")[0] == Approx(48));
  CHECK(total("longest_branch")[0] == Approx(20));

  CHECK(cle::skeleton_branches(picture({"..#..", ".#.#.", "#...#"})).numbers("pixels") ==
        numbers{5});
  CHECK(cle::skeleton_branches(picture({"..."})).numbers("length").empty());
  REQUIRE_FAILS(cle::skeleton_branches(skeleton, {.spacing = -1}), cle::argument_error, "spacing");
}

TEST_CASE("pixels that touch each other make no cycle") {
  const volume plane = speckled({1, 30, 40}, 55);
  double cycles = 0;
  for (const double each : cle::skeleton_statistics(cle::push(plane)).numbers("cycles")) {
    cycles += each;
  }
  CHECK(cycles == topology_of(plane)[1]);
  const volume corners =
      drawn({2, 2, 2}, [](double z, double y, double x) { return z + y + x == 1; });
  CHECK(cle::skeleton_statistics(cle::push(corners)).numbers("cycles") == numbers{0});
}

TEST_CASE("local thickness is that of the largest ball") {
  check_thickness(speckled({9, 11, 14}, 98), {1, 1, 1});
  check_thickness(speckled({1, 30, 45}, 98), {1, 0.5, 2});
  check_thickness(speckled({60, 1, 1}, 90), {1, 1, 1});
  check_thickness(speckled({7, 11, 14}, 97), {pi, 1, 1});
  const auto thickness = [](const volume& mask) {
    return cle::pull(cle::local_thickness(cle::push(mask)));
  };
  CHECK(values_of(thickness(speckled({1, 1, 3}, 100))) == std::vector(3, infinity));
  CHECK(values_of(thickness(speckled({1, 1, 1}, 0))) == std::vector{0.0F});

  // To paint each ball of this disc would take 10^11 steps.
  const volume disc = drawn({1, 1003, 1003}, [](double /*z*/, double y, double x) {
    return std::hypot(y - 501, x - 501) < 500;
  });
  CHECK(std::ranges::equal(thickness(disc), disc, [](float a, int b) {
    return std::abs(a - (1000 * static_cast<float>(b))) < 1e-3;
  }));
  REQUIRE_FAILS(cle::local_thickness(cle::push(disc), {.spacing = 0}), cle::argument_error,
                "spacing");
}

TEST_CASE("the mesh of a ball has its area and volume, in any unit") {
  const auto heights = ball_heights();
  for (const double step : {1.0, 1e-20, 1e20}) {
    const cle::mesh ball = cle::marching_cubes(heights, 0, {.spacing = step});
    check_watertight(ball);
    CHECK(cle::mesh_surface_area(ball) / std::pow(10 * step, 2) == Approx(4 * pi).epsilon(0.005));
    CHECK(cle::mesh_volume(ball) / std::pow(10 * step, 3) == Approx(4 * pi / 3).epsilon(0.01));
  }
  const auto stretched =
      cle::pull(cle::marching_cubes(heights, 0, {.spacing = {4, 2, 1}}).vertices);
  for (std::size_t k = 0; k < stretched.extent(0); k += 50) {
    CHECK(std::hypot((stretched(k, 0) / 4) - 11.3, (stretched(k, 1) / 2) - 11.6,
                     stretched(k, 2) - 27.9) == Approx(10).margin(0.02));
  }
}

TEST_CASE("meshes of noise are watertight") {
  auto noise = support::random_pixels<float>(cle::shape{14, 15, 62}, 3, -2, 2);
  const auto check = [&] {
    check_watertight(cle::marching_cubes(cle::push(noise), 0, {.close_border = true}));
  };
  check();
  for (float& value : noise) value = std::round(value);  // many pixels equal the level
  check();
  for (std::size_t i = 0; i + 2 < noise.size(); i += 11) {
    noise[i] = not_a_number;
    noise[i + 1] = infinity;
    noise[i + 2] = -infinity;
  }
  check();
}

TEST_CASE("the surface passes halfway to an infinite pixel, on every side") {
  const auto dot = drawn<float>({3, 3, 3}, [](double z, double y, double x) {
    return z == 1 && y == 1 && x == 1 ? infinity : 0;
  });
  CHECK(cle::mesh_volume(cle::marching_cubes(cle::push(dot), 1)) == Approx(1.0 / 6));
}

TEST_CASE("the saddle of a face decides whether its corners join") {
  const auto faces = [](double level) {
    const auto pair = drawn<float>({3, 4, 4}, [](double z, double y, double x) {
      return z == 1 && y == x && (x == 1 || x == 2);
    });
    return cle::marching_cubes(cle::push(pair), level).faces.extent(0);
  };
  CHECK(faces(0.6) == 16);  // two octahedra
  CHECK(faces(0.5) == 20);
}

TEST_CASE("levels are exact beside a large offset") {
  constexpr std::int64_t offset = -(std::int64_t{1} << 50U);
  auto wide = support::random_pixels<std::int64_t>(cle::shape{3, 4, 5}, 1, 0, 6);
  const auto expected = cle::pull(cle::marching_cubes(cle::push<float>(wide), 2.75).vertices);
  for (std::int64_t& value : wide) value += offset;
  CHECK(values_of(cle::pull(cle::marching_cubes(cle::push(wide), offset + 2.75).vertices)) ==
        values_of(expected));
}

TEST_CASE("a mesh is open at the border unless it is closed there") {
  const auto slab = cle::push(drawn<float>({4, 5, 33}, [](double z, double, double) { return z; }));
  const cle::mesh open = cle::marching_cubes(slab, 1.5);
  CHECK(cle::mesh_surface_area(open) == Approx(4 * 32));
  REQUIRE_FAILS(cle::mesh_volume(open), cle::argument_error, "close_border");
  // The box of 2 x 5 x 33 pixels, with bevelled edges.
  CHECK(cle::mesh_volume(cle::marching_cubes(slab, 1.5, {.close_border = true})) ==
        Approx(330 - 20 + (2.0 / 3)));
  CHECK(cle::mesh_volume(cle::marching_cubes(slab, 9)) == 0);
  CHECK(cle::marching_cubes(slab.region({0, 0, 0}, {4, 1, 33}), 1.5).vertices.empty());
  REQUIRE_FAILS(cle::marching_cubes(slab, not_a_number), cle::argument_error, "level");
  REQUIRE_FAILS(cle::marching_cubes(slab, 1, {.spacing = 1e35}), cle::argument_error, "spacing");
}

TEST_CASE("files hold x first, and stay whole if writing fails") {
  const support::scratch_folder folder;
  cle::mesh triangle{cle::create<float>(cle::shape{3, 3}),
                     cle::create<std::uint32_t>(cle::shape{1, 3})};
  cle::push(std::vector<float>{5, 0, 0, 5, 2, 0, 5, 0, 3}, triangle.vertices);
  cle::push(std::vector<std::uint32_t>{0, 1, 2}, triangle.faces);  // it faces +z
  cle::write_stl(folder / "a.stl", triangle);
  const std::string stl = cle::detail::read_file(folder / "a.stl");
  CHECK(stl.size() == 134);
  CHECK(values_in<std::uint32_t>(stl, 80, 1)[0] == 1);
  CHECK(values_in<float>(stl, 84, 12) == std::vector<float>{0, 0, 1, 3, 0, 5, 0, 2, 5, 0, 0, 5});
  cle::write_ply(folder / "a.ply", triangle);
  const std::string ply = cle::detail::read_file(folder / "a.ply");
  const std::size_t body = ply.find("end_header\n") + 11;
  CHECK(ply.size() == body + 49);
  CHECK(values_in<float>(ply, body, 9) == std::vector<float>{0, 0, 5, 0, 2, 5, 3, 0, 5});
  CHECK(values_in<std::uint32_t>(ply, body + 37, 3) == std::vector<std::uint32_t>{2, 1, 0});

  cle::push(std::vector<std::uint32_t>{0, 1, 3}, triangle.faces);
  REQUIRE_FAILS(cle::mesh_surface_area(triangle), cle::argument_error, "vertex");
  REQUIRE_FAILS(cle::write_stl(folder / "a.stl", triangle), cle::argument_error, "vertex");
  triangle.faces.resize({1, 4});
  REQUIRE_FAILS(cle::write_ply(folder / "a.ply", triangle), cle::shape_error, "faces");
  CHECK(cle::detail::read_file(folder / "a.stl") == stl);
  CHECK(cle::detail::read_file(folder / "a.ply") == ply);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
  REQUIRE_FAILS(cle::write_ply(folder / "none/a.ply", {}), cle::io_error, "a.ply");
  cle::write_stl(folder / "a.stl", {});
  CHECK(std::filesystem::file_size(folder / "a.stl") == 84);
}
