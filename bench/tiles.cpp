// Times a tiled blur of a volume that exceeds its memory budget. docs/large-volumes.md has figures.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/io/raw.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/tiles/apply.hpp>

namespace cle = clespan;

namespace {

using volume = cle::host_array<float, 3>;

constexpr std::size_t side = 2048;
constexpr std::size_t plane_bytes = side * side * sizeof(float);
constexpr double sigma = 2;

auto blur(const cle::device_array<float, 3>& pixels) { return cle::gaussian_blur(pixels, sigma); }

/// The median seconds of some rounds.
template <class Work>
double seconds_of(std::size_t rounds, const Work& work) {
  std::vector<double> times;
  while (times.size() < rounds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[rounds / 2];
}

/// A pattern without repeats nearby, written by many threads.
volume patterned(std::size_t planes) {
  volume pixels({planes, side, side});
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  const std::size_t share = (pixels.size() / threads.size()) + 1;
  std::size_t next = 0;
  for (std::thread& thread : threads) {
    thread = std::thread([&, first = std::exchange(next, next + share)] {
      const std::size_t end = std::min(pixels.size(), first + share);
      for (std::size_t at = first; at < end; ++at) {
        pixels[at] = static_cast<float>(static_cast<unsigned>(at) * 2654435761U >> 20U);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return pixels;
}

auto planes_of(volume& pixels, std::size_t first, std::size_t count) {
  return cle::region_view<float, 3>(&pixels(first, 0, 0), count, side, side);
}

/// Compares a column through all planes, and so through the seams, with the untiled blur.
void require_right(const volume& src, const volume& dst) {
  constexpr std::size_t kept = 8;
  const std::size_t needed = kept + cle::halo::gaussian(sigma)[0];
  const auto edge = [](const volume& pixels, std::size_t columns) {
    return cle::push(cle::submdspan(pixels.view(), cle::full_extent, cle::full_extent,
                                    std::pair{std::size_t{0}, columns}));
  };
  const auto expected = blur(edge(src, needed));
  if (!std::ranges::equal(cle::pull(expected.region({}, {src.extent(0), side, kept})),
                          cle::pull(edge(dst, kept)))) {
    throw std::runtime_error("the tiled result is wrong");
  }
}

void report(std::string_view name, std::size_t bytes, double seconds) {
  std::cout << name << ": " << seconds << " s, " << static_cast<double>(bytes) / seconds / 1e9
            << " GB/s\n";
}

void time_host_volume(std::size_t planes, const cle::tile_options& options) {
  constexpr std::size_t rounds = 3;
  volume src = patterned(planes);
  volume dst = patterned(planes);
  const std::size_t bytes = planes * plane_bytes;

  const double moving = seconds_of(rounds, [&] {
    const std::size_t depth = std::max<std::size_t>(1, options.memory_budget / plane_bytes);
    cle::device_array<float, 3> slab;
    for (std::size_t first = 0; first < planes; first += depth) {
      slab.resize({std::min(depth, planes - first), side, side});
      cle::push(planes_of(src, first, slab.extent(0)), slab);
      cle::pull(slab, planes_of(dst, first, slab.extent(0)));
    }
  });
  report("push and pull", bytes, moving);

  const auto plan = cle::plan_tiles(src, blur, options);
  cle::default_device().reset_peak_memory();
  const double tiled = seconds_of(rounds, [&] { cle::apply_tiled(src, dst, blur, options); });
  report("tiled blur", bytes, tiled);
  std::cout << "  " << 100 * moving / tiled << "% of that rate, in " << plan.tile_count
            << " tiles of " << plan.tile_shape << ", with a peak of "
            << (cle::default_device().memory().peak_bytes >> 20U) << " MiB\n";
  require_right(src, dst);
}

/// Blurs one raw file into another, and removes both.
void time_file(const std::filesystem::path& folder, std::size_t planes,
               const cle::tile_options& options) {
  const cle::shape<3> extents{planes, side, side};
  const std::filesystem::path input = folder / "clespan-bench-input.raw";
  const std::filesystem::path output = folder / "clespan-bench-output.raw";
  cle::raw_sink<float> draft(input, extents);
  const volume plane = patterned(1);
  for (std::size_t z = 0; z < planes; ++z) draft.write({z, 0, 0}, plane.view());
  draft.commit();

  cle::default_device().reset_peak_memory();
  const double seconds = seconds_of(1, [&] {
    cle::apply_tiled(cle::raw_source<float>(input, extents), cle::raw_sink<float>(output, extents),
                     blur, options);
  });
  report("file of " + std::to_string(planes * plane_bytes >> 20U) + " MiB", planes * plane_bytes,
         seconds);
  std::cout << "  with a peak of " << (cle::default_device().memory().peak_bytes >> 20U)
            << " MiB\n";
  std::filesystem::remove(input);
  std::filesystem::remove(output);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: clespan_bench_tiles VOLUME_MIB BUDGET_MIB [FOLDER]\n"
              << "With a folder: from file to file, at that size and at ten times it.\n";
    return 2;
  }
  const std::size_t planes = std::max<std::size_t>(1, (std::stoull(argv[1]) << 20U) / plane_bytes);
  const cle::tile_options options{.memory_budget = std::stoull(argv[2]) << 20U};
  std::cout.precision(3);
  std::cout << cle::default_device() << '\n';
  blur(cle::push(patterned(2))).stream().finish();  // builds the kernels
  if (argc == 3) {
    time_host_volume(planes, options);
  } else {
    time_file(argv[3], planes, options);
    time_file(argv[3], 10 * planes, options);
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
