// Launches a kernel of the upstream CLIJ collection.

#include <cstdint>
#include <exception>
#include <iostream>
#include <vector>

#include <clespan/clij/registry.hpp>
#include <clespan/core.hpp>

namespace cle = clespan;

int main() try {
  auto noisy = cle::create<std::uint8_t>(cle::shape{3, 3});
  cle::push(std::vector<std::uint8_t>{7, 7, 7, 7, 255, 7, 7, 7, 7}, noisy);
  auto clean = cle::create_like(noisy);

  const cle::program median(cle::clij::registry["median_box_2d_x"],
                            {.defines = {{"MAX_ARRAY_SIZE", 3 * 3}}});
  median["median_box_2d"](clean, noisy, 3, 3);  // dst, src, Nx, Ny

  std::cout << clean << '\n';
  return cle::pull(clean)(1, 1) == 7 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
