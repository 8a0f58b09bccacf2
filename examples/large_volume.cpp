// Filters a volume under a small memory budget: in tiles, into a sink, and through a sliding
// window.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iostream>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

// A sink that keeps nothing but the greatest pixel.
struct brightest_pixel {
  using value_type = float;
  [[nodiscard]] cle::shape<3> shape() const { return extents; }
  void write(const cle::position<3>& /*origin*/, cle::region_view<const float, 3> box) {
    so_far = std::max(so_far, *std::max_element(box.data_handle(), box.data_handle() + box.size()));
  }
  void commit() { result = so_far; }

  cle::shape<3> extents;
  float so_far = 0;
  float result = 0;
};

}  // namespace

int main() try {
  cle::host_array<std::uint16_t, 3> volume(cle::shape{48, 90, 100});
  for (std::size_t at = 0; at < volume.size(); ++at) {
    volume[at] = static_cast<std::uint16_t>(at * at % 1009);
  }
  cle::host_array<float, 3> result(volume.shape());

  const auto smooth = [](const auto& pixels) {
    return cle::gaussian_blur(cle::maximum_filter(pixels, 1), {0.5, 2, 2});
  };
  cle::tile_options options{.memory_budget = 2 << 20};
  cle::apply_tiled(volume, result, smooth, options);

  const auto plan = cle::plan_tiles(volume, smooth, options);
  std::cout << plan.tile_count << " tiles of " << plan.tile_shape << " in " << plan.peak_bytes
            << " bytes\n";
  if (cle::default_device().memory().peak_bytes > options.memory_budget) return 1;
  if (!std::ranges::equal(result, cle::pull(smooth(cle::push(volume))))) return 1;

  std::atomic<bool> stop{false};
  options.cancel = &stop;
  options.progress = [](const cle::tile_progress& now) { std::cout << now.fraction() << '\n'; };
  brightest_pixel brightest{volume.shape()};
  cle::apply_tiled(volume, brightest, smooth, options);
  if (brightest.result != *std::ranges::max_element(result)) return 1;

  const auto local_mask = [](const auto& pixels) { return cle::threshold_otsu(pixels); };
  const auto mask =
      cle::apply_tiled(volume, cle::by_tile(local_mask), {.largest_tile = {48, 45, 50}});
  std::cout << std::ranges::count(mask, 1) << " pixels are above their tile's threshold\n";

  const auto expected = cle::pull(cle::maximum_filter(cle::push(volume), 1));
  for (cle::sliding_window window(volume, 2, 3); !window.done(); window.advance()) {
    window.store(cle::maximum_filter(window.pixels(), 1), volume);
  }
  return std::ranges::equal(volume, expected) ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
