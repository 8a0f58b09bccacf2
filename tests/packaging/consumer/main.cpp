// What each way of getting clespan must be able to build and run.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

#include <clespan/clespan.hpp>
#ifdef WITH_CLIJ
#include <clespan/clij/registry.hpp>
#endif
#ifdef WITH_OWN_KERNELS
#include <consumer/registry.hpp>
#endif

namespace cle = clespan;

namespace {

void expect(bool right, const char* step) {
  std::cout << step << (right ? ": right\n" : ": WRONG\n");
  if (!right) std::exit(1);
}

}  // namespace

int main() {
  std::vector<std::uint16_t> pixels(std::size_t{31} * 45, 10);
  for (std::size_t y = 5; y < 12; ++y) {
    for (std::size_t x = 5; x < 12; ++x) pixels[y * 45 + x] = pixels[(y + 14) * 45 + x + 25] = 500;
  }
  const auto image = cle::push(cle::mdspan(pixels.data(), 31, 45));
  const auto mask = cle::threshold_otsu(cle::gaussian_blur(image, 1.0F));
  const auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  const auto ids = cle::pull(labels);
  expect(ids(0, 0) == 0 && ids(8, 8) == 1 && ids(22, 33) == 2, "blur, threshold and label");

#ifdef WITH_CLIJ
  auto background = cle::create_like(mask);
  cle::program(cle::clij::registry["binary_not_2d_x"]).kernel()(mask, background);
  const auto outside = cle::pull(background);
  expect(outside(0, 0) == 1 && outside(8, 8) == 0, "a CLIJ kernel");
#endif

#ifdef WITH_OWN_KERNELS
  auto values = cle::push(std::vector<std::uint32_t>{1, 2, 3});
  cle::program(consumer::registry["twice"]).kernel()(values);
  expect(cle::pull(values)(2) == 6, "an embedded kernel");
#endif
}
