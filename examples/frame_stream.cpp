// Counts the objects in a stream of frames, in batches. While one batch goes up, another is
// computed and the table of a third comes down. Usage: frame_stream [FRAMES [SIDE [BATCH]]]

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <future>
#include <iostream>
#include <string>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

using steady = std::chrono::steady_clock;
using batch_on_host = cle::host_array<std::uint16_t, 3>;

std::size_t objects_in(std::size_t frame) { return 1 + (frame % 5); }

/// Stands in for a camera whose light fades, so that no one threshold suits all frames.
void acquire(std::size_t first_frame, batch_on_host& batch) {
  const std::size_t side = batch.extent(1);
  for (std::size_t i = 0; i < batch.extent(0); ++i) {
    const auto dark = static_cast<std::uint16_t>(4000 / (1 + ((first_frame + i) % 9)));
    std::fill_n(&batch(i, 0, 0), side * side, dark);
    for (std::size_t object = 0; object < objects_in(first_frame + i); ++object) {
      for (std::size_t y = side / 4; y < side / 2; ++y) {
        std::fill_n(&batch(i, y, (1 + (3 * object)) * side / 16), side / 12, 2 * dark);
      }
    }
  }
}

std::vector<cle::frame_statistics<2>> measure(const batch_on_host& batch, const cle::stream& line) {
  const auto frames = cle::as_frames(cle::push(batch, line));
  const auto blurred = cle::gaussian_blur(frames, 1.5);
  const auto mask = cle::threshold_otsu(blurred);               // a threshold for each frame
  const auto labels = cle::connected_component_labeling(mask);  // from 1 in each frame
  return cle::labels_statistics(labels, frames);                // rows with a `frame`
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto number = [&](std::size_t place, std::size_t usual, std::size_t least) {
    return std::max<std::size_t>(place < words.size() ? std::stoul(words[place]) : usual, least);
  };
  const std::size_t side = number(1, 128, 96);
  const std::size_t batch = number(2, 16, 1);
  const std::size_t batches = ((number(0, 96, 1) - 1) / batch) + 1;

  struct lane {
    cle::stream line;
    batch_on_host pixels;
  };
  std::vector<lane> lanes(3);
  for (lane& own : lanes) {
    own.pixels = cle::create_pinned<std::uint16_t>(cle::shape{batch, side, side});
    acquire(0, own.pixels);
    measure(own.pixels, own.line);  // compiles the kernels and fills the memory pool
  }

  std::vector<std::size_t> counts(batches * batch);
  std::vector<std::chrono::duration<double, std::milli>> latencies(batches);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](lane& own) {
    for (std::size_t taken = next++; taken < batches; taken = next++) {
      acquire(taken * batch, own.pixels);
      const auto acquired = steady::now();
      for (const auto& row : measure(own.pixels, own.line)) ++counts[(taken * batch) + row.frame];
      latencies[taken] = steady::now() - acquired;
    }
  };
  const auto start = steady::now();
  std::vector<std::future<void>> running;
  running.reserve(lanes.size());
  for (lane& own : lanes) running.push_back(std::async(std::launch::async, [&] { work(own); }));
  for (auto& done : running) done.get();
  const std::chrono::duration<double> elapsed = steady::now() - start;

  std::ranges::sort(latencies);
  std::cout << cle::default_device().name() << ": "
            << static_cast<double>(counts.size()) / elapsed.count()
            << " frames a second; from a full batch to its table, "
            << latencies[batches / 2].count() << " ms in the median and "
            << latencies.back().count() << " at most\n";
  for (std::size_t frame = 0; frame < counts.size(); ++frame) {
    if (counts[frame] != objects_in(frame)) return 1;
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
