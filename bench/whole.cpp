// Splits and measures the objects of an OME-Zarr store in tiles, and writes their labels as
// another.
//
//   clespan_bench_whole make IMAGE.zarr DEPTH SIDE
//   [mpirun -n RANKS] clespan_bench_whole split IMAGE.zarr LABELS.zarr MEBIBYTES [otsu]
//
// Objects are the pixels above 1000, or with `otsu` those above Otsu's threshold of a blur.

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/image.hpp>
#include <clespan/mpi.hpp>

#include "inputs.hpp"

namespace {

/// A block of spots, repeated along each axis.
struct repeated_spots {
  using value_type = std::uint16_t;
  static constexpr bool concurrent = true;
  static constexpr std::size_t period = 397;

  cle::shape<3> extents;
  std::vector<value_type> block =
      bench::nuclei({period, period, period}, bench::spots_in({period, period, period}));

  [[nodiscard]] cle::shape<3> shape() const { return extents; }

  void read(const cle::position<3>& origin, cle::region_view<value_type, 3> pixels) const {
    value_type* next = pixels.data_handle();
    for (std::size_t z = origin[0]; z < origin[0] + pixels.extent(0); ++z) {
      for (std::size_t y = origin[1]; y < origin[1] + pixels.extent(1); ++y) {
        const value_type* row = &block[((z % period * period) + (y % period)) * period];
        for (std::size_t x = origin[2], end = x + pixels.extent(2); x < end;) {
          const std::size_t count = std::min(period - (x % period), end - x);
          next = std::copy_n(row + (x % period), count, next);
          x += count;
        }
      }
    }
  }
};

void make_image(const std::string& path, std::size_t depth, std::size_t side) {
  const cle::tiled_volume spots(repeated_spots{{depth, side, side}}, {.cache_budget = 0});
  cle::pull(spots, cle::image_sink<std::uint16_t>(path, spots.shape(), {.zarr = {.levels = 1}}));
}

void split(const std::string& from, const std::string& to, std::size_t budget, bool by_otsu,
           const cle::process_group& group) {
  using clock = std::chrono::steady_clock;
  const clock::time_point start = clock::now();
  const auto seconds_since = [](clock::time_point then) {
    return std::chrono::duration<double>(clock::now() - then).count();
  };
  auto timed = [&, last = start](std::string_view stage) mutable {
    std::cout << stage << ' ' << seconds_since(std::exchange(last, clock::now())) << " s\n";
  };

  const cle::tiled_volume volume(cle::image_source<std::uint16_t>(from), {.memory_budget = budget},
                                 group);
  const auto blurred = volume.map([](const auto& tile) { return cle::gaussian_blur(tile, 2); });
  const auto mask =
      cle::keep_in_scratch(by_otsu ? cle::threshold_otsu(blurred)
                                   : volume.map([](const auto& tile) { return tile > 1000; }));
  timed("mask");
  const auto hills = cle::distance_transform(mask).map(
      [](const auto& tile) { return cle::gaussian_blur(tile, 1); });
  timed("distance");
  const auto markers = cle::connected_component_labeling(cle::h_maxima(hills, 0.5));
  timed("markers");
  const auto labels =
      cle::watershed(hills.map([](const auto& tile) { return -tile; }), markers, {.mask = mask});
  timed("watershed");
  const auto rows = cle::labels_statistics(labels, volume);
  timed("measure");
  cle::pull(labels, cle::image_sink<std::uint32_t>(to, labels.shape(), {}, group));
  timed("write");

  const double seconds = seconds_since(start);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const cle::device device = group.own_devices().front();
  std::cout << device.name() << ", " << group.size() << " ranks, " << volume.shape() << ": "
            << rows.size() << " objects in " << seconds << " s, "
            << 2e-9 * static_cast<double>(volume.size()) / seconds << " GB/s; peak "
            << (device.memory().peak_bytes >> 20U) << " MiB on the device, "
            << usage.ru_maxrss / 1024  // NOLINT(cppcoreguidelines-pro-type-union-access)
            << " MiB on the host\n";
}

}  // namespace

int main(int argc, char** argv) {
  return cle::mpi::run(argc, argv, [&](const cle::process_group& group) {
    if (group.rank() > 0) std::cout.setstate(std::ios::failbit);
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "make") {
      make_image(words.at(1), std::stoul(words.at(2)), std::stoul(words.at(3)));
    } else {
      split(words.at(1), words.at(2), std::stoul(words.at(3)) << 20U, words.size() > 4, group);
    }
    return 0;
  });
}
