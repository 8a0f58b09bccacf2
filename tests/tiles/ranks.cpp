// Runs on 1, 2 and 3 ranks. With the argument `throw` or `return`, one rank fails in that way
// outside any operation. With `single` or `funneled`, MPI runs at that thread level.

#include <catch2/catch_session.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <clespan/io/image.hpp>
#include <clespan/mpi.hpp>

#include "comparison.hpp"
#include "volumes.hpp"

using support::values_of;

namespace {

cle::process_group world() { return cle::mpi::group_of(MPI_COMM_WORLD); }

}  // namespace

TEST_CASE("the ranks together give the answers of one array") {
  const cle::process_group group = world();
  for (unsigned seed = 0; seed < (support::full() ? 40U : 6U); ++seed) {
    whole::dice roll(seed);
    cle::shape<3> extents = roll.shape();
    if (seed < 2) extents[0] = seed + 1;  // fewer slices than ranks
    const auto pixels = support::random_pixels<std::uint16_t>(extents, seed);
    // The ranks need not agree on their tiles.
    const cle::tile_options options{
        .largest_tile = whole::dice(seed + static_cast<unsigned>(group.rank())).tile_in(extents)};
    CAPTURE(seed, extents, options.largest_tile);
    whole::check_pipeline(pixels, seed % 3 == 0 ? 0.5 : 0,
                          seed % 2 == 0 ? cle::connectivity::box : cle::connectivity::sphere,
                          options, group);
  }
}

TEST_CASE("the ranks split, filter, describe and resample objects that cross their slabs") {
  const cle::process_group group = world();
  for (unsigned seed = 0; seed < whole::seeds(2); ++seed) {
    const cle::shape<3> extents{seed == 0 ? 2 : 11 + seed, 17, 22};
    const cle::tile_options options{
        .largest_tile = {2 + group.rank(), 9, 11 + (seed * group.rank())}};
    CAPTURE(seed);
    const whole::twin hills(whole::hills(extents, seed), options, group);
    const auto bright = cle::evaluate(hills.array > cle::percentile(hills.array, 60));
    const whole::twin mask(cle::pull(bright), options, group);
    const whole::twin markers(
        cle::pull(cle::connected_component_labeling(cle::local_minima(hills.array))), options,
        group);
    const std::vector wanted{cle::property::area, cle::property::solidity,
                             cle::property::median_intensity};
    CHECK_TILED(cle::percentile(a, 37), hills);
    CHECK_TILED(cle::maximum_z_projection(a), hills);
    CHECK_TILED(cle::h_maxima(a, 0.5), hills);
    CHECK_TILED(cle::resize(a, {7, 20, 9}), hills);
    CHECK_TILED(cle::distance_transform(a, {.spacing = {2, 1, 0.5}}), mask);
    CHECK_TILED(cle::binary_fill_holes(a), mask);
    CHECK_TILED_TO(0, cle::watershed(a, b), hills, markers, markers);
    CHECK_TILED(cle::remove_small_labels(cle::connected_component_labeling(a), 5), mask);
    CHECK_TILED(cle::touching_neighbors(cle::expand_labels(a, 3)), markers);
    CHECK_TILED_TO(1e-9, cle::measure_objects(cle::expand_labels(a, 3), b, wanted), markers, hills,
                   hills);
  }
}

TEST_CASE("each rank reads its slab, and the first one writes") {
  const cle::process_group group = world();
  volumes::recorded<std::uint16_t> source(
      support::random_pixels<std::uint16_t>(cle::shape{6, 5, 7}, 1));
  const cle::tiled_volume volume(source, {.largest_tile = {1, 3, 7}, .working_bytes_per_pixel = 8},
                                 group);
  volumes::recorded<std::uint16_t> sink(
      support::random_pixels<std::uint16_t>(cle::shape{6, 5, 7}, 2));
  cle::pull(volume, sink);
  CHECK(source.pixels_read == source.pixels.size() / group.size());
  CHECK(sink.commits == (group.rank() == 0 ? 1 : 0));
  CHECK(sink.written_once() == (group.rank() == 0));
  CHECK((values_of(sink.pixels) == values_of(source.pixels)) == (group.rank() == 0));

  cle::host_array<std::uint16_t, 3> last({1, 1, 1});
  cle::pull(volume, last, {5 - group.rank(), 4, 6});
  if (group.rank() == 0) CHECK(last[0] == source.pixels(5, 4, 6));
}

#ifdef WITH_ALL_FORMATS
TEST_CASE("the ranks write one store, sharing chunks and shards") {
  const cle::process_group group = world();
  const support::scratch_folder own;
  const auto& members = *cle::detail::access::state(group);
  const std::filesystem::path folder = members.gather((own / "").string(), true).front();
  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{11, 21, 33}, 1);
  const cle::tiled_volume volume(pixels, {.largest_tile = {3, 9, 33}}, group);
  const cle::image_write_options options{
      .zarr = {.chunk = {3, 8, 8}, .shard = {6, 8, 16}, .levels = 3}};
  for (const std::filesystem::path& path : {folder / "a.zarr", folder / "a.nrrd"}) {
    cle::image_sink<std::uint16_t> sink(path, volume.shape(), options, group);
    cle::pull(volume, sink);
    CHECK(sink.is_shared() == (group.size() > 1 && path.extension() == ".zarr"));
    CHECK(values_of(cle::read_image<std::uint16_t>(path)) == values_of(pixels));
  }
  cle::write_image(own / "alone.zarr", pixels, options);
  CHECK(values_of(cle::read_image<float>(folder / "a.zarr", {.level = 2})) ==
        values_of(cle::read_image<float>(own / "alone.zarr", {.level = 2})));

  cle::image_sink<std::uint16_t> unfinished(folder / "a.zarr", {2, 2, 2}, {}, group);
  REQUIRE_FAILS(unfinished.commit(), cle::error, "only 0 of its 8 pixels");
  CHECK(cle::read_image_info(folder / "a.zarr").shape == pixels.shape());
  members.together([] {});  // the first rank's folder must outlast the others' reading
}
#endif

TEST_CASE("the ranks of a machine spread over its devices") {
  const cle::process_group group = world();
  const std::vector<cle::device> all = cle::process_group().own_devices();
  const std::vector<cle::device> own = group.own_devices();
  CHECK(own.front() == all[group.rank() % all.size()]);
  if (all.size() == 2) CHECK(own.size() == (group.size() == 1 ? 2 : 1));
  CHECK(group.own_devices("0") == std::vector{cle::find_device(0)});
}

TEST_CASE("each rank finds its own halo, and a refusal on one reaches all") {
  const cle::process_group group = world();
  const auto pixels = support::random_pixels<float>(cle::shape{12, 9, 11}, 3);
  const cle::tiled_volume volume(
      pixels, {.largest_tile = {3, 5, 11}, .working_bytes_per_pixel = 16}, group);
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 0.5); };
  const auto twice = values_of(cle::pull(volume.map(blur).map(blur)));
  if (group.rank() == 0) CHECK(twice == values_of(cle::pull(blur(blur(cle::push(pixels))))));

  const auto last_pulls = [](const auto& tile, const cle::tile<3>& where) {
    return where.origin[0] < 9 ? tile.clone() : cle::push(cle::pull(tile), tile.stream());
  };
  REQUIRE_FAILS(cle::maximum_of_all_pixels(volume.map(last_pulls)), cle::error, "map: pull takes");
}

TEST_CASE("any one thread may use a group, if MPI's thread level allows", "[level]") {
  int level = 0;
  MPI_Query_thread(&level);
  if (level == MPI_THREAD_SINGLE) {
    REQUIRE_FAILS(world(), cle::argument_error, "MPI_THREAD_FUNNELED or more");
    return;
  }
  const cle::tiled_volume volume(std::vector<std::uint16_t>{4, 9, 2}, {}, world());
  auto elsewhere =
      std::async(std::launch::async, [&] { return cle::maximum_of_all_pixels(volume); });
  if (level == MPI_THREAD_FUNNELED) {
    REQUIRE_FAILS(elsewhere.get(), cle::argument_error, "other threads need MPI_THREAD_SERIALIZED");
  } else {
    CHECK(elsewhere.get() == 9);
  }
}

TEST_CASE("a group frees its copy of the communicator") {
  int freed = 0;
  int key = 0;
  const auto note = [](MPI_Comm, int, void* count, void*) {
    ++*static_cast<int*>(count);
    return MPI_SUCCESS;
  };
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, &freed);
  CHECK(cle::mpi::group_of(MPI_COMM_SELF).size() == 1);
  CHECK(freed == 1);
  MPI_Comm_delete_attr(MPI_COMM_SELF, key);
  MPI_Comm_free_keyval(&key);
}

TEST_CASE("a failure on one rank is thrown on all, at once, and they can go on") {
  const cle::process_group group = world();
  const bool last = group.rank() + 1 == group.size();
  volumes::recorded<std::uint16_t> source(
      support::random_pixels<std::uint16_t>(cle::shape{3000, 2, 2}, 1));
  const cle::tiled_volume volume(source, {.largest_tile = {1, 2, 2}}, group);
  source.before_call = [&](const auto&) {
    if (last) throw cle::io_error("the disk is gone");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  };
  if (last) {
    REQUIRE_FAILS(cle::maximum_of_all_pixels(volume), cle::io_error, "the disk is gone");
  } else {
    REQUIRE_FAILS(cle::maximum_of_all_pixels(volume), cle::rank_error, "the disk is gone");
  }
  CHECK(source.pixels_read < source.pixels.size() / group.size());

  const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{3, 2, 2}, 1, 7, 7);
  volumes::recorded<std::uint16_t> sink(support::random_pixels<std::uint16_t>(pixels.shape(), 2));
  sink.before_call = [](const auto&) { throw cle::io_error("the disk is full"); };
  const cle::tiled_volume small(pixels, {}, group);
  REQUIRE_FAILS(cle::pull(small, sink), cle::error,
                group.rank() == 0 ? "the disk is full" : "rank 0: the disk is full");
  CHECK(sink.commits == 0);
  CHECK(cle::maximum_of_all_pixels(small) == 7);

  // Only the first rank makes the array for the result.
  struct vast {
    using value_type = std::uint8_t;
    static cle::shape<3> shape() { return {1 << 22, 1 << 20, 1 << 20}; }
    static void read(const cle::position<3>&, cle::region_view<value_type, 3>) {}
  };
  const auto to_float = [](const auto& tile) { return cle::gaussian_blur(tile, 0); };
  REQUIRE_FAILS(cle::pull(cle::tiled_volume(vast{}, {}, group).map(to_float)), cle::error,
                "overflows");

  if (group.size() > 1) {
    REQUIRE_FAILS(cle::tiled_volume(std::vector<float>(last ? 3 : 4), {}, group), cle::shape_error,
                  "(4) float32 on rank 0, but (3) float32 on rank");
  }
}

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "single" || mode == "funneled") {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, mode == "single" ? MPI_THREAD_SINGLE : MPI_THREAD_FUNNELED,
                    &provided);
    Catch::Session session;
    session.configData().testsOrTags = {"[level]"};
    const int status = session.run();
    MPI_Finalize();
    return status;
  }
  return cle::mpi::run(argc, argv, [&](const cle::process_group& group) {
    if (mode == "throw" || mode == "return") {
      if (group.rank() == 1 && mode == "return") return 7;
      if (group.rank() == 1) throw std::runtime_error("nothing works here");
      MPI_Barrier(MPI_COMM_WORLD);
    }
    return Catch::Session().run(argc, argv);
  });
}
