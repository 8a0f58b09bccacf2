// Launches a kernel that the build embedded from the folder kernels/.

#include <cstdint>
#include <exception>
#include <iostream>
#include <vector>

#include <clespan/core.hpp>
#include <my_kernels/registry.hpp>

namespace cle = clespan;

int main() try {
  auto pixels = cle::push(std::vector<std::uint8_t>{0, 55, 255});

  const cle::kernel invert = cle::program(my_kernels::registry["invert"]).kernel();
  invert(pixels, pixels);

  std::cout << pixels << '\n';
  return cle::pull(pixels)(1) == 200 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
