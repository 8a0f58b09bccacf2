// Times the first main job of a process, on a small volume, beside the creation of the context.
// Run it twice with a new CLESPAN_CACHE_DIR, for a cold and then a warm kernel cache.

#include <chrono>
#include <exception>
#include <iostream>

#include "inputs.hpp"

int main() try {
  using clock = std::chrono::steady_clock;
  using milliseconds = std::chrono::duration<double, std::milli>;
  constexpr std::size_t edge = 64;
  const auto pixels = bench::nuclei({edge, edge, edge}, 40);

  const auto start = clock::now();
  const cle::device gpu = cle::default_device();
  static_cast<void>(gpu.context());
  const auto opened = clock::now();
  const auto table = bench::pipeline(cle::push(cle::mdspan(pixels.data(), edge, edge, edge)));
  const auto done = clock::now();

  std::cout << gpu.name() << ": context " << milliseconds(opened - start).count() << " ms, then "
            << table.size() << " objects in " << milliseconds(done - opened).count() << " ms, with "
            << gpu.programs().compiled << " programs compiled and " << gpu.programs().loaded
            << " loaded\n";
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
