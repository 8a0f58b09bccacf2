#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <utility>

#include <clespan/clespan.hpp>
#include <clespan/fft.hpp>

namespace cle = clespan;

namespace catalogue {

/// The arrays that inputs.py describes and writes, on the default device.
struct inputs {
  inputs(std::filesystem::path files, std::size_t side) : folder(std::move(files)), edge(side) {}

  template <class Pixel, std::size_t Rank>
  cle::device_array<Pixel, Rank> load(const char* name, const cle::shape<Rank>& extents) const {
    cle::host_array<Pixel, Rank> pixels(extents);
    std::ifstream file(folder / name, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.read(reinterpret_cast<char*>(pixels.data()),
              static_cast<std::streamsize>(pixels.size() * sizeof(Pixel)));
    return cle::push(pixels);
  }

  // These two are made on first use, so that a run which needs neither compiles nothing for them.
  const auto& spectrum() const {
    static const auto made = cle::fft(volume);
    return made;
  }
  const auto& table() const {
    static const auto made = cle::labels_statistics(labels, volume);
    return made;
  }

  template <class Pixel>
  using stack = cle::device_array<Pixel, 3>;
  template <class Pixel>
  using sheet = cle::device_array<Pixel, 2>;

  std::filesystem::path folder;
  std::size_t edge;
  std::size_t most = edge - 4;
  std::size_t more = edge + 4;
  std::ptrdiff_t stop = static_cast<std::ptrdiff_t>(most);
  std::size_t ids = std::filesystem::file_size(folder / "values") / sizeof(float);
  cle::shape<3> cube{edge, edge, edge};
  cle::shape<2> pairs{ids, ids};

  stack<float> volume = load<float>("volume", cube);
  stack<float> other = load<float>("other", cube);
  stack<float> unit = load<float>("unit", cube);
  stack<float> canvas = load<float>("canvas", cube);
  stack<float> map = load<float>("map", cube);
  stack<float> ball = load<float>("ball", cle::shape{5, 5, 5});
  stack<std::uint16_t> words = load<std::uint16_t>("words", cube);
  stack<std::uint8_t> mask = load<std::uint8_t>("mask", cube);
  stack<std::uint8_t> other_mask = load<std::uint8_t>("other_mask", cube);
  stack<std::uint8_t> spots = load<std::uint8_t>("spots", cube);
  stack<std::uint32_t> labels = load<std::uint32_t>("labels", cube);
  stack<std::uint32_t> cells = load<std::uint32_t>("cells", cube);
  stack<std::uint32_t> spot_labels = load<std::uint32_t>("spot_labels", cube);
  sheet<float> plane = load<float>("plane", cle::shape{16 * edge, 16 * edge});
  sheet<float> matrix = load<float>("matrix", cle::shape{8 * edge, 8 * edge});
  sheet<std::uint16_t> heights = load<std::uint16_t>("heights", cle::shape{edge, edge});
  sheet<float> points = load<float>("points", cle::shape{ids - 1, 3});
  sheet<float> valued_points = load<float>("valued_points", cle::shape{ids - 1, 4});
  sheet<std::uint8_t> touches = load<std::uint8_t>("touches", pairs);
  sheet<float> portions = load<float>("portions", pairs);
  sheet<float> distances = load<float>("distances", pairs);
  cle::device_array<float, 1> values = load<float>("values", cle::shape{ids});
  cle::device_array<std::uint32_t, 1> flags = load<std::uint32_t>("flags", cle::shape{ids});
};

}  // namespace catalogue
