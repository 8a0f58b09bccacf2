// The scratch store, and steps of several volumes.

#include <sys/resource.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "comparison.hpp"
#include "ops/reference.hpp"
#include "volumes.hpp"

using whole::twin;

namespace {

/// Lets no file of this process grow beyond a size.
class file_size_limit {
 public:
  explicit file_size_limit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lower{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  file_size_limit(const file_size_limit&) = delete;
  file_size_limit(file_size_limit&&) = delete;
  file_size_limit& operator=(const file_size_limit&) = delete;
  file_size_limit& operator=(file_size_limit&&) = delete;
  ~file_size_limit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace

TEST_CASE("a stored volume keeps every bit, and needs its source no more", "[threads]") {
  reference::for_pixel_types<std::uint8_t, std::int16_t, float, std::int64_t>([]<class T>(T) {
    whole::dice roll(sizeof(T));
    const cle::shape<3> extents{roll.from(1, 40), roll.from(20, 40), roll.from(40, 90)};
    auto pixels = support::random_pixels<T>(extents, 1);
    for (std::size_t i = 1; i < pixels.size(); ++i) {
      if (i % 977 > 300 || (i / 5000) % 2 == 1) pixels[i] = pixels[i - 1];
    }
    const auto expected = cle::push(pixels);
    const auto kept = cle::keep_in_scratch(cle::tiled_volume(pixels, whole::cut(roll, extents)));
    std::ranges::fill(pixels, T{0});
    whole::check_same(kept, expected);
    cle::host_array<T, 3> part({1, 7, 33});
    cle::pull(kept, part, {extents[0] - 1, 9, 5});
    whole::check_numbers(part, cle::pull(expected.region({extents[0] - 1, 9, 5}, part.shape())));
  });
}

TEST_CASE("the scratch folder is the user's, is told its need, and keeps nothing") {
  const support::scratch_folder folder;
  std::vector<cle::scratch_need> needs;
  const cle::tile_options options{
      .largest_tile = {32, 32, 64},
      .scratch_folder = folder / "",
      .on_scratch = [&](const cle::scratch_need& need) { needs.push_back(need); }};
  const cle::shape<3> extents{64, 128, 128};
  const cle::tiled_volume noise(support::random_pixels<float>(extents, 1), options);
  const cle::tiled_volume sparse(whole::speckles(extents, 1, 1), options);
  const auto kept = cle::keep_in_scratch(noise);
  const auto kept_sparse = cle::keep_in_scratch(sparse);
  REQUIRE(needs.size() == 2);
  CHECK(needs[0].operation == "keep_in_scratch");
  CHECK(std::filesystem::equivalent(needs[0].folder, folder / ""));
  CHECK(needs[0].free_bytes > 0);
  CHECK(std::filesystem::is_empty(folder / ""));

  const auto store_within = [&](std::uint64_t bytes, const auto& volume) {
    const file_size_limit limit(bytes);
    return cle::keep_in_scratch(volume);
  };
  CHECK_NOTHROW(store_within(needs[0].most_bytes, noise));
  CHECK_NOTHROW(store_within(needs[1].most_bytes / 10, sparse));
  REQUIRE_FAILS(store_within(needs[0].most_bytes / 2, noise), cle::io_error,
                "keep_in_scratch: cannot write to the scratch folder");
  CHECK(std::filesystem::is_empty(folder / ""));
  const cle::tiled_volume homeless(std::vector<float>(3), {.scratch_folder = folder / "absent"});
  REQUIRE_FAILS(cle::distance_transform(homeless), cle::io_error, "absent' as the scratch folder");
}

TEST_CASE("a step may take several volumes, each with steps of its own", "[threads]") {
  const cle::shape<3> extents{7, 19, 23};
  volumes::recorded<std::uint16_t> source(support::random_pixels<std::uint16_t>(extents, 1));
  auto other = support::random_pixels<float>(extents, 2);
  const cle::tile_options options{.devices = cle::process_group().own_devices(),
                                  .largest_tile = {3, 8, 9}};
  const auto blur = [](const auto& tile) { return cle::gaussian_blur(tile, 0.5); };
  const auto mix = [&](const auto& a, const auto& b, const auto& c) { return blur(a - (b * c)); };
  const auto mixed =
      cle::map_together(mix, cle::tiled_volume(source, options), cle::tiled_volume(other).map(blur),
                        cle::tiled_volume(source));
  const auto first = cle::push(source.pixels);
  whole::check_same(mixed.map(blur), blur(mix(first, blur(cle::push(other)), first)));
  CHECK(!source.overlapped);
  REQUIRE_FAILS(cle::pull(mixed, other), cle::argument_error, "overlaps");
}
