// clespan's half of sweep.py. Given a file of raw pixels, their type and three extents, it reads
// lines of "family footprint size", and answers each with a time in milliseconds and some pixels.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

constexpr std::size_t sample_step = 100'003;
constexpr double patience_ms = 40;  // a curve ends at the first point that takes longer

/// Returns the time.
template <class Work>
double answer(const Work& work) {
  using clock = std::chrono::steady_clock;
  const auto result = cle::pull<float>(work());
  const cle::stream line = cle::default_device().default_stream();
  std::vector<double> times;
  for (double total = 0; times.size() < 7 && total < 30; total += times.back()) {
    const auto start = clock::now();
    static_cast<void>(work());
    line.finish();
    times.push_back(std::chrono::duration<double, std::milli>(clock::now() - start).count());
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2];
  for (std::size_t i = 0; i < result.size(); i += sample_step) std::cout << ' ' << result[i];
  std::cout << '\n' << std::flush;
  return times[times.size() / 2];
}

template <class T>
void serve(const std::string& path, const cle::shape<3>& extents) {
  cle::host_array<T, 3> pixels(extents);
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.read(reinterpret_cast<char*>(pixels.data()),
            static_cast<std::streamsize>(pixels.size() * sizeof(T)));
  const auto image = cle::push(pixels);
  const auto mask = cle::copy<std::uint8_t>(image > 250);
  std::string family;
  std::string footprint;
  double time = 0;
  for (double size = 0; time < patience_ms && std::cin >> family >> footprint >> size;) {
    const auto shape = footprint == "box" ? cle::connectivity::box : cle::connectivity::sphere;
    if (family == "gaussian") time = answer([&] { return cle::gaussian_blur(image, size); });
    if (family == "mean") time = answer([&] { return cle::mean_filter(image, size, shape); });
    if (family == "maximum") time = answer([&] { return cle::maximum_filter(image, size, shape); });
    if (family == "median") time = answer([&] { return cle::median(image, size, shape); });
    if (family == "dilation") time = answer([&] { return cle::binary_dilate(mask, size, shape); });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const cle::shape<3> extents{std::stoul(words.at(2)), std::stoul(words.at(3)),
                              std::stoul(words.at(4))};
  if (words[1] == "uint8") serve<std::uint8_t>(words[0], extents);
  if (words[1] == "uint16") serve<std::uint16_t>(words[0], extents);
  if (words[1] == "float32") serve<float>(words[0], extents);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
