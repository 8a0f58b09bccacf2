#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/expr/functions.hpp>
#include <clespan/expr/operators.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/local_statistics.hpp>
#include <clespan/tiles/apply.hpp>
#include <clespan/tiles/sliding_window.hpp>

#include "tiles/volumes.hpp"

namespace {

using support::random_pixels;
using support::values_of;
using volumes::recorded;
using volume = cle::device_array<float, 3>;
using whereabouts = cle::tile<3>;

const cle::shape<3> odd{23, 29, 37};

volume unchanged(const volume& pixels) { return pixels.clone(); }
volume blur(const volume& pixels) { return cle::gaussian_blur(pixels, 1); }
const cle::halo blur_halo = cle::halo::gaussian(1);

template <class Work, std::size_t Rank>
auto untiled(const cle::host_array<float, Rank>& pixels, const Work& work) {
  auto array = cle::push(pixels);
  return values_of(cle::pull(work(array)));
}

/// The device memory that was held since this was made.
class memory_watch {
 public:
  explicit memory_watch(const cle::device& device = cle::default_device())
      : device_(device), before_(device.memory().used_bytes) {
    device.reset_peak_memory();
  }
  [[nodiscard]] std::size_t peak() const { return device_.memory().peak_bytes - before_; }
  [[nodiscard]] std::size_t held() const { return device_.memory().used_bytes - before_; }

 private:
  cle::device device_;
  std::size_t before_;
};

/// The bytes that the refusal of a budget of one byte asks for.
template <class Source, class Work>
std::size_t least_budget(Source& src, const Work& work, cle::tile_options options) {
  options.memory_budget = 1;
  try {
    static_cast<void>(cle::plan_tiles(src, work, options));
  } catch (const cle::out_of_memory& refusal) {
    const std::string words = refusal.what();
    return std::stoull(words.substr(words.find("needs ") + 6));
  }
  return 0;
}

template <std::size_t Rank>
void compare_at_random(unsigned seed, std::size_t longest) {
  std::mt19937 engine(seed);
  const auto draw = [&](std::size_t most) { return engine() % (most + 1); };
  cle::shape<Rank> extents;
  std::array<double, Rank> sigma{};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    extents[axis] = 1 + draw(longest);
    sigma[axis] = 0.4 * static_cast<double>(draw(7));  // the halo may be wider than a tile
  }
  const std::size_t radius = draw(1);
  const cle::filter_options edge{seed % 2 == 0 ? cle::border::nearest : cle::border::mirror};
  const auto chain = [&](const cle::device_array<float, Rank>& pixels) {
    return cle::maximum_filter(cle::gaussian_blur(pixels, sigma, edge), radius);
  };
  cle::tile_options options;
  options.halo = std::apply([](auto... each) { return cle::halo::gaussian({each...}); }, sigma) +
                 cle::halo::footprint(static_cast<double>(radius));
  const auto src = random_pixels<float>(extents, seed);
  options.memory_budget = least_budget(src, chain, options) + (draw(3) * draw(4 * src.size()));
  CAPTURE(seed, extents, options.memory_budget);

  const memory_watch memory;
  const auto tiled = cle::apply_tiled(src, chain, options);
  CHECK(memory.peak() <= options.memory_budget);
  CHECK(memory.held() == 0);
  CHECK(std::ranges::equal(tiled, untiled(src, chain)));
}

}  // namespace

TEST_CASE("tiled equals untiled for a chain of filters, over shapes, budgets and halos") {
  for (unsigned seed = 0; seed < (support::full() ? 200 : 12); ++seed) {
    compare_at_random<3>(seed, 40);
    compare_at_random<2>(seed, 130);
    compare_at_random<1>(seed, 900);
  }
}

TEST_CASE("halos add up, and refuse what is no distance") {
  const cle::halo sum = cle::halo::kernel(cle::shape{1, 4, 5}) + cle::halo::footprint(2.9) + 1;
  CHECK(std::array{sum[0], sum[1], sum[2]} == std::array<std::size_t, 3>{3, 5, 5});
  REQUIRE_FAILS(sum + cle::halo(1, 2), cle::shape_error, "(3, 5, 5) and (1, 2)");
  REQUIRE_FAILS(cle::halo(-1), cle::shape_error, "negative");
  REQUIRE_FAILS(cle::halo::gaussian(-1), cle::argument_error, "sigma is -1");
}

TEST_CASE("the mean of a box is the same in any tile") {
  if (!cle::default_device().info().supports_double) SKIP("the device has no double");
  auto src = random_pixels<float>(odd, 17, -2, 2);
  for (float& value : src) value = std::round(value);  // many sums cancel
  const auto mean = [](const volume& pixels) { return cle::mean_filter(pixels, 1); };
  CHECK(std::ranges::equal(cle::apply_tiled(src, mean, {.halo = 1, .largest_tile = {8, 11, 20}}),
                           untiled(src, mean)));
}

TEST_CASE("a budget bounds the peak, which can be asked beforehand") {
  const auto src = random_pixels<float>(cle::shape{61, 70, 83}, 2);
  const auto twice = [](const volume& pixels) { return blur(blur(pixels)); };
  const auto expected = untiled(src, twice);
  cle::tile_options options{.memory_budget = 3 << 20, .halo = blur_halo + blur_halo};
  SECTION("when it is measured") {}
  SECTION("when it is stated") { options.working_bytes_per_pixel = 12; }
  const auto plan = cle::plan_tiles(src, twice, options);
  CHECK(plan.tile_count > 1);
  CHECK(plan.peak_bytes <= options.memory_budget);

  cle::default_device().trim();
  const memory_watch memory;
  CHECK(std::ranges::equal(cle::apply_tiled(src, twice, options), expected));
  CHECK(memory.peak() <= plan.peak_bytes);
  CHECK(memory.peak() > options.memory_budget * 3 / 4);
  CHECK(cle::default_device().memory().cached_bytes <= options.memory_budget);
}

TEST_CASE("a budget that is too small says how much is needed") {
  const auto src = random_pixels<float>(odd, 3);
  cle::tile_options options{.halo = blur_halo};
  options.memory_budget = least_budget(src, blur, options);
  CHECK(cle::plan_tiles(src, blur, options).core_shape == cle::shape{4, 4, 4});
  --options.memory_budget;
  REQUIRE_FAILS(cle::apply_tiled(src, blur, options), cle::out_of_memory,
                "apply_tiled: the smallest tile, of shape (12, 12, 12)");
}

TEST_CASE("without a budget, tiles keep within the device's own") {
  const auto src = random_pixels<float>(odd, 4);
  const auto expected = untiled(src, blur);
  const cle::device device = cle::default_device();
  CHECK(cle::plan_tiles(src, blur, {.halo = blur_halo}).tile_count == 1);
  device.set_memory_budget(2 * src.size() * sizeof(float));
  CHECK_THROWS_AS(untiled(src, blur), cle::out_of_memory);
  CHECK(std::ranges::equal(cle::apply_tiled(src, blur, {.halo = blur_halo}), expected));
  device.set_memory_budget(device.info().memory_bytes);
}

TEST_CASE("tiles shrink when a callable takes more than its probes did") {
  recorded<float> src(random_pixels<float>(cle::shape{64, 40, 40}, 5));
  recorded<float> dst(cle::host_array<float, 3>(src.shape()));
  std::size_t greed = 12;
  const auto greedy = [&](const volume& pixels, const whereabouts& where) {
    const bool late = !where.probe && where.origin[0] > 20;
    const auto hoard = cle::create(cle::shape{late ? greed * pixels.size() : 0}, pixels.stream());
    return blur(pixels);
  };
  const cle::tile_options options{.memory_budget = 600'000, .halo = blur_halo};
  const memory_watch memory;
  cle::apply_tiled(src, dst, greedy, options);
  CHECK(memory.peak() <= options.memory_budget);
  CHECK(dst.written_once());

  greed = 1000;
  REQUIRE_FAILS(cle::apply_tiled(src, dst, greedy, options), cle::out_of_memory, "of 600000");
  CHECK(memory.peak() <= options.memory_budget);
  CHECK(dst.commits == 1);
  CHECK(std::ranges::equal(dst.pixels, untiled(src.pixels, blur)));
}

TEST_CASE("for_each_tile shows each pixel in one core, even as tiles shrink", "[transfers]") {
  const auto src = random_pixels<float>(odd, 6);
  recorded<float> seen{cle::host_array<float, 3>(odd)};
  const auto visit = [&](const volume& pixels, const whereabouts& where) {
    const auto hoard = cle::create(cle::shape{where.origin[0] > 0 ? 8 * pixels.size() : 0});
    cle::position<3> origin = where.origin;
    for (std::size_t axis = 0; axis < 3; ++axis) origin[axis] += where.core_origin[axis];
    const auto core = cle::pull(pixels.region(where.core_origin, where.core_shape));
    if (!where.probe) seen.write(origin, core.view());
  };
  cle::for_each_tile(src, visit,
                     {.memory_budget = 150'000, .halo = 1, .working_bytes_per_pixel = 4});
  CHECK(seen.written_once());
  CHECK(std::ranges::equal(seen.pixels, src));
}

TEST_CASE("tiles are whole planes and rows where they can be, and fit one buffer") {
  struct zeros {
    using value_type = float;
    cle::shape<3> extents;
    cle::shape<3> block{1, 1, 1};
    [[nodiscard]] cle::shape<3> shape() const { return extents; }
    [[nodiscard]] cle::shape<3> block_shape() const { return block; }
    static void read(const cle::position<3>&, cle::region_view<float, 3> box) {
      std::fill_n(box.data_handle(), box.size(), 0.0f);
    }
  };
  const zeros huge{{1 << 20, 512, 1024}};
  cle::tile_options options{.memory_budget = 256 << 20};
  const auto planes = cle::plan_tiles(huge, unchanged, options);
  CHECK(planes.tile_shape[1] * planes.tile_shape[2] == std::size_t{512} * 1024);
  options.halo = 8;
  const auto rows = cle::plan_tiles(huge, unchanged, options);
  CHECK(rows.core_shape[2] == 1024);
  CHECK(rows.tile_shape.size() < rows.core_shape.size() * 14 / 10);
  for (const std::size_t depth : {400U, 4000U}) {
    const auto shorter = cle::plan_tiles(zeros{{depth, 512, 1024}}, unchanged, options);
    CHECK(shorter.peak_bytes == rows.peak_bytes);
  }
  options.halo = 4;
  CHECK(cle::plan_tiles(huge, unchanged, options).core_shape[1] < 512);
  CHECK(cle::plan_tiles(zeros{huge.extents, {1, 512, 1024}}, unchanged, options).core_shape[1] ==
        512);

  const auto unbounded = cle::plan_tiles(huge, unchanged, {.memory_budget = SIZE_MAX});
  CHECK(unbounded.tile_shape.size() * sizeof(double) <=
        cle::default_device().info().max_buffer_bytes);
  REQUIRE_FAILS(cle::plan_tiles(zeros{{1 << 30, 1 << 30, 1 << 30}}, unchanged), cle::shape_error,
                "overflows");
}

TEST_CASE("any host view is a source or a sink, and the pixel type may change") {
  auto colours = random_pixels<std::uint16_t>(cle::shape{21, 17, 3}, 7);
  const auto before = colours.clone();
  const auto channel = [&](int which) {
    return cle::submdspan(colours.view(), cle::full_extent, cle::full_extent, which);
  };
  const cle::tile_options options{.halo = 1, .largest_tile = {4, 6}};
  std::vector<std::uint8_t> flags(std::size_t{21} * 17, 9);
  const cle::mdspan<std::uint8_t, cle::dextents<int, 2>, cle::layout_left> mask(flags.data(), 21,
                                                                                17);
  cle::apply_tiled(channel(0), mask, [](const auto& pixels) { return pixels > 50; }, options);
  const auto core = [](auto& pixels, const cle::tile<2>& where) {
    return pixels.region(where.core_origin, where.core_shape);
  };
  cle::apply_tiled(channel(0), channel(2), core, options);
  std::size_t wrong = 0;
  for (std::size_t y = 0; y < 21; ++y) {
    for (std::size_t x = 0; x < 17; ++x) {
      wrong += flags[(x * 21) + y] != (before(y, x, 0) > 50) ||
               colours(y, x, 1) != before(y, x, 1) || colours(y, x, 2) != before(y, x, 0);
    }
  }
  CHECK(wrong == 0);
  CHECK(cle::apply_tiled(cle::host_array<float, 3>({4, 0, 5}), blur).shape() ==
        cle::shape{4, 0, 5});
}

TEST_CASE("a concurrent source and sink move large tiles in pieces", "[transfers]") {
  recorded<float, true> src(random_pixels<float>(cle::shape{9, 350, 411}, 8));
  recorded<float, true> dst(cle::host_array<float, 3>(src.shape()));
  cle::apply_tiled(src, dst, unchanged, {.halo = 1, .largest_tile = {9, 300, 400}});
  CHECK(dst.written_once());
  CHECK(std::ranges::equal(dst.pixels, src.pixels));
}

TEST_CASE("an output that overlaps the input is right or refused") {
  auto pixels = random_pixels<float>(odd, 9);
  const auto flat = [](const volume& tile) { return cle::gaussian_blur(tile, {0, 0, 0}) * 2; };
  const auto expected = untiled(pixels, flat);
  cle::apply_tiled(pixels, pixels, flat, {.largest_tile = {5, 10, 20}});
  REQUIRE_FAILS(cle::apply_tiled(pixels, pixels, blur, {.halo = blur_halo}), cle::argument_error,
                "dst overlaps src");
  const cle::region_view<float, 3> early(pixels.data(), 20, 29, 37);
  const cle::region_view<float, 3> late(pixels.data() + 1, 20, 29, 37);
  REQUIRE_FAILS(cle::apply_tiled(early, late, unchanged), cle::argument_error, "dst overlaps src");
  CHECK(std::ranges::equal(pixels, expected));

  recorded<float> both(pixels.clone());
  cle::apply_tiled(both, both, flat, {.largest_tile = {5, 10, 20}});
  REQUIRE_FAILS(cle::apply_tiled(both, both, blur, {.halo = 1}), cle::argument_error, "overlaps");
  CHECK(std::ranges::equal(both.pixels, untiled(pixels, flat)));
  CHECK_FALSE(both.overlapped);
}

TEST_CASE("bad options and results are refused by name") {
  const auto src = random_pixels<float>(odd, 10);
  const auto run = [&](const cle::tile_options& options) {
    return cle::apply_tiled(src, unchanged, options);
  };
  const cle::device device = cle::default_device();
  REQUIRE_FAILS(run({.halo = {1, 2}}), cle::shape_error, "the halo is for 2 axes");
  REQUIRE_FAILS(run({.largest_tile = {1, 0, 1}}), cle::shape_error, "largest_tile is (1, 0, 1)");
  REQUIRE_FAILS(run({.devices = {device, device}}), cle::argument_error, "twice");
  REQUIRE_FAILS(run({.working_bytes_per_pixel = -1}), cle::argument_error, "per_pixel is -1");
  CHECK(std::ranges::equal(run({.halo = cle::halo(SIZE_MAX) + 1}), src));
  cle::host_array<float, 3> small({2, 2, 2});
  REQUIRE_FAILS(cle::apply_tiled(src, small, unchanged), cle::shape_error,
                "dst has shape (2, 2, 2)");
  REQUIRE_FAILS(cle::apply_tiled(src, [](const volume&) { return volume(); }), cle::shape_error,
                "the callable's result has shape (0, 0, 0)");
}

TEST_CASE("progress comes on the calling thread, and failures and cancellation come out",
          "[transfers]") {
  recorded<float> src(random_pixels<float>(odd, 11));
  recorded<float> dst{cle::host_array<float, 3>(odd)};
  std::function<void(const cle::position<3>&)> in_callable = src.before_call;
  std::function<void(const cle::position<3>&)> in_progress = src.before_call;
  std::vector<double> fractions;
  std::atomic<bool> cancel{false};
  cle::tile_options options{
      .devices = cle::devices(), .cancel = &cancel, .largest_tile = {2, 15, 37}};
  options.working_bytes_per_pixel = 4;
  options.progress = [&, caller = std::this_thread::get_id()](const cle::tile_progress& progress) {
    fractions.push_back(std::this_thread::get_id() == caller ? progress.fraction() : -1);
    in_progress({progress.done * odd[0] / progress.total, 0, 0});
  };
  const auto run = [&] {
    const auto work = [&](const volume& pixels, const whereabouts& where) {
      in_callable(where.origin);
      return pixels.clone();
    };
    cle::apply_tiled(src, dst, work, options);
  };
  const memory_watch memory;
  for (auto* hook : {&src.before_call, &dst.before_call, &in_callable, &in_progress}) {
    const auto harmless = std::exchange(*hook, [](const cle::position<3>& at) {
      if (at[0] >= 10) throw std::domain_error("midway");
    });
    REQUIRE_FAILS(run(), std::domain_error, "midway");
    *hook = harmless;
  }
  in_callable = [&](const auto&) { cancel = true; };
  src.pixels_read = 0;
  REQUIRE_FAILS(run(), cle::cancelled, "apply_tiled: cancelled");
  CHECK(src.pixels_read < src.pixels.size() / 2);
  CHECK(dst.commits == 0);
  CHECK(memory.held() == 0);

  in_callable = src.before_call;
  cancel = false;
  fractions.clear();
  run();
  CHECK(dst.commits == 1);
  CHECK(std::ranges::equal(dst.pixels, src.pixels));
  CHECK(std::ranges::is_sorted(fractions));
  CHECK((fractions.front() > 0 && fractions.back() == 1));
}

TEST_CASE("the next tile is read, and the last one written, during the callable", "[transfers]") {
  recorded<float> src(random_pixels<float>(cle::shape{3, 4, 5}, 12));
  recorded<float> dst(cle::host_array<float, 3>(src.shape()));
  std::atomic<int> present{0};
  std::atomic<int> met{0};
  const auto meet = [&] {
    ++present;
    for (int tries = 0; tries < 20'000 && present < 3; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (present == 3) ++met;
  };
  const auto meet_at = [&](std::size_t plane) {
    return [&meet, plane](const cle::position<3>& at) { at[0] == plane ? meet() : void(); };
  };
  dst.before_call = meet_at(0);
  src.before_call = meet_at(2);
  const auto work = [&](const volume& pixels, const whereabouts& where) {
    meet_at(1)(where.origin);
    return pixels.clone();
  };
  cle::apply_tiled(src, dst, work, {.largest_tile = {1, 4, 5}, .working_bytes_per_pixel = 4});
  CHECK(met == 3);
}

TEST_CASE("several devices share the tiles, each within the budget") {
  const std::vector<cle::device> devices = cle::devices();
  if (devices.size() < 2) SKIP("there is only one device");
  recorded<float> src(random_pixels<float>(odd, 13));
  recorded<float> dst{cle::host_array<float, 3>(odd)};
  const auto brightest = [](const volume& pixels) { return cle::maximum_filter(pixels, 3); };
  const auto expected = untiled(src.pixels, brightest);
  std::array<std::size_t, 2> tiles{};
  const auto work = [&](const volume& pixels, const whereabouts& where) {
    if (!where.probe) ++tiles[pixels.device().index()];
    return brightest(pixels);
  };
  const cle::tile_options options{
      .memory_budget = 200'000, .halo = 3, .devices = {devices[0], devices[1]}};
  const std::array memory{memory_watch(devices[0]), memory_watch(devices[1])};
  cle::apply_tiled(src, dst, work, options);
  CHECK(std::ranges::equal(dst.pixels, expected));
  CHECK(dst.written_once());
  CHECK_FALSE((src.overlapped || dst.overlapped));
  CHECK((tiles[0] > 0 && tiles[1] > 0));
  CHECK(std::max(memory[0].peak(), memory[1].peak()) <= options.memory_budget);

  const auto astray = [&](const volume& pixels) { return cle::create_like(pixels, devices[0]); };
  REQUIRE_FAILS(cle::apply_tiled(src, astray, options), cle::argument_error, "its tile's device");
}

TEST_CASE("a window slides along any axis, repeats the ends, and reads each slice once",
          "[transfers]") {
  const cle::shape<3> extents{5, 3, 7};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const std::size_t slices : {1U, 2U, 3U, 9U}) {
      CAPTURE(axis, slices);
      recorded<float> src(random_pixels<float>(extents, 14));
      const auto whole = cle::push(src.pixels);
      recorded<float> dst{cle::host_array<float, 3>(extents)};
      cle::sliding_window window(src, axis, slices);
      for (; !window.done(); window.advance()) {
        for (std::size_t slot = 0; slot < slices; ++slot) {
          const std::size_t shifted = std::max(window.index() + slot, slices / 2) - (slices / 2);
          REQUIRE(values_of(cle::pull(window.pixels().slice(axis, slot))) ==
                  values_of(cle::pull(whole.slice(axis, std::min(shifted, extents[axis] - 1)))));
        }
        window.store(window.pixels().slice(axis, window.centre()), dst);
      }
      CHECK(src.pixels_read == extents.size());
      CHECK(dst.written_once());
      CHECK(values_of(dst.pixels) == values_of(src.pixels));
      REQUIRE_FAILS(window.advance(), cle::argument_error, "advance after the last");
    }
  }
}

TEST_CASE("a filter over a sliding window equals the whole, even in place") {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    auto pixels = random_pixels<float>(cle::shape{11, 6, 13}, 15);
    const auto brightest = [](const auto& array) { return cle::maximum_filter(array, 1); };
    const auto expected = untiled(pixels, brightest);
    for (cle::sliding_window window(pixels.view(), axis, 3); !window.done(); window.advance()) {
      window.store(brightest(window.pixels()), pixels);
    }
    CHECK(values_of(pixels) == expected);
  }
}

TEST_CASE("a window refuses bad arguments, and outlasts a failed read") {
  recorded<float> src(random_pixels<float>(cle::shape{4, 3, 2}, 16));
  REQUIRE_FAILS(cle::sliding_window(src, 3, 1), cle::shape_error, "has no axis 3");
  REQUIRE_FAILS(cle::sliding_window(src, 0, 0), cle::argument_error, "slices is 0");
  const cle::host_array<float, 3> nothing({0, 2, 2});
  CHECK(cle::sliding_window(nothing, 0, 3).done());

  cle::sliding_window window(src, 0, 3);
  REQUIRE_FAILS(window.store(window.pixels().slice(2, 0), src), cle::shape_error,
                "the result has shape (3, 3), but must have (3, 2)");
  const auto before = values_of(cle::pull(window.pixels()));
  src.before_call = [](const auto&) { throw cle::io_error("unreadable"); };
  REQUIRE_FAILS(window.advance(), cle::io_error, "unreadable");
  CHECK(window.index() == 0);
  CHECK(values_of(cle::pull(window.pixels())) == before);
}
