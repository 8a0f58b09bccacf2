// Makes arrays on the device, and moves pixels to and from them.
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include <clespan/core.hpp>

namespace cle = clespan;

int main() try {
  std::vector<std::uint16_t> pixels(std::size_t{4} * 6 * 3);
  std::iota(pixels.begin(), pixels.end(), std::uint16_t{0});

  const cle::mdspan<std::uint16_t, cle::dextents<int, 3>> rgb(pixels.data(), 4, 6, 3);
  const auto green = cle::submdspan(rgb, cle::full_extent, cle::full_extent, 1);

  auto plane = cle::push(green);                // device_array<std::uint16_t, 2>
  const auto floats = cle::push<float>(green);  // converted on the way
  const auto host = cle::pull(floats);          // host_array<float, 2>
  std::cout << plane << '\n' << host(3, 5) << '\n';

  cle::push(std::vector<std::uint16_t>(24, 999), plane);  // into an existing array
  cle::pull(plane, green);                                // red and blue stay untouched

  auto scratch = cle::create<float>(cle::shape{64, 64});
  const auto mask = cle::create_like<std::uint8_t>(scratch);
  scratch.reserve(1'000'000);
  scratch.resize({500, 2000});  // allocates nothing
  const auto cube = scratch.reshape(cle::shape{100, 100, 100});
  scratch.release();  // the view keeps the memory alive
  std::cout << cube.description() << '\n';

  const bool right = host(3, 5) == 70 && pixels[69] == 69 && pixels[70] == 999 &&
                     mask.size_bytes() == 4096 && scratch.empty() && cube.size() == 1'000'000;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
