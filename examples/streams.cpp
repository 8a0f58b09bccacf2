// Overlaps the upload, the computation and the download of a series of frames.
#include <algorithm>
#include <cstddef>
#include <iostream>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

constexpr cle::shape frame_shape{512, 1024};

struct slot {
  cle::stream line;  // a new stream on the default device
  cle::host_array<float, 2> input = cle::create_pinned<float>(frame_shape);
  cle::host_array<float, 2> output = cle::create_pinned<float>(frame_shape);
  cle::device_array<float, 2> image{frame_shape, line};
  cle::event done;
};

void acquire(std::size_t frame, cle::host_array<float, 2>& pixels) {
  std::fill(pixels.begin(), pixels.end(), static_cast<float>(frame));
}

}  // namespace

int main() try {
  constexpr std::size_t frames = 12;
  std::size_t right = 0;
  const auto consume = [&](std::size_t frame, const cle::host_array<float, 2>& pixels) {
    const auto is_right = [&](float pixel) { return pixel == static_cast<float>(frame + 100); };
    if (std::all_of(pixels.begin(), pixels.end(), is_right)) ++right;
  };

  std::vector<slot> slots(3);
  for (std::size_t frame = 0; frame < frames + slots.size(); ++frame) {
    slot& next = slots[frame % slots.size()];
    next.done.wait();  // the slot's host arrays are ours again
    if (frame >= slots.size()) consume(frame - slots.size(), next.output);
    if (frame >= frames) continue;
    acquire(frame, next.input);
    cle::push_async(next.input, next.image);
    cle::add_image_and_scalar(next.image, next.image, 100);
    next.done = cle::pull_async(next.image, next.output);
  }

  std::cout << right << " of " << frames << " frames are right\n";
  return right == frames ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
