#include "jobs.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

constexpr std::size_t block_pitch = 9;
constexpr std::size_t block_area = std::size_t{2} * 3 * 3;

/// A row of blocks on a background of 10; the middle of block k is at x = 3 + 9k.
template <class T>
cle::host_array<T, 3> blocks(std::size_t count, T brightness) {
  cle::host_array<T, 3> volume({5, 7, 47});
  std::fill(volume.begin(), volume.end(), T{10});
  for (std::size_t i = 0; i < count * block_area; ++i) {
    volume(1 + (i % 2), 2 + (i / 2 % 3), 2 + (i / 6 % 3) + (i / block_area * block_pitch)) =
        brightness;
  }
  return volume;
}

template <class T>
bool count_blocks_of(const cle::stream& line, unsigned seed) {
  const std::size_t count = 1 + (seed % 5);
  const auto brightness = static_cast<T>(60 + (seed % 50));
  const auto volume = cle::push(blocks(count, brightness), line);
  const auto labels = cle::gauss_otsu_labeling(cle::add_image_and_scalar(volume, 0.5), 0.5);
  const auto objects = cle::labels_statistics(labels, volume);
  bool right = objects.size() == count && cle::minimum_of_all_pixels(volume) == 10 &&
               cle::maximum_of_all_pixels(volume) == brightness &&
               cle::pull(cle::histogram(volume, 2))[1] == count * block_area;
  for (std::size_t k = 0; k < objects.size(); ++k) {
    right = right && objects[k].centroid[2] == static_cast<double>(3 + (k * block_pitch)) &&
            objects[k].max_intensity == static_cast<double>(brightness);
  }
  return right;
}

/// Host memory must outlive transfers, even when one of them throws.
struct finisher {
  explicit finisher(const cle::stream& watched) : line(watched) {}
  finisher(const finisher&) = delete;
  finisher(finisher&&) = delete;
  finisher& operator=(const finisher&) = delete;
  finisher& operator=(finisher&&) = delete;
  ~finisher() {
    try {
      line.finish();
    } catch (const cle::error&) {  // NOLINT(bugprone-empty-catch): the job reports its own result
    }
  }

  cle::stream line;
};

}  // namespace

bool jobs::count_blocks(const cle::stream& line, unsigned seed, cle::pixel_type type) {
  return cle::visit_pixel_type(type,
                               [&]<class T>(T /*zero*/) { return count_blocks_of<T>(line, seed); });
}

void jobs::fail_midway(const cle::stream& line) {
  const auto volume = cle::push(blocks<std::uint16_t>(2, 60), line);
  const auto raised = cle::add_image_and_scalar(volume, 0.5);
  static_cast<void>(cle::gauss_otsu_labeling(cle::gaussian_blur(raised, 0.5), -1.0));
}

bool jobs::move_pixels(const cle::stream& line) {
  const cle::stream other(line.device());
  auto input = cle::create_pinned<int>(cle::shape{3, 5}, line.device());
  std::iota(input.begin(), input.end(), 0);
  std::vector<double> column(3);
  const finisher first(line);
  const finisher second(other);
  const cle::profiler profile(line);

  auto array = cle::create_like(input, line);
  auto twin = cle::create_like(input, other);
  other.wait(cle::push_async(input, array));
  cle::copy(array, twin);
  if (line.device().info().supports_images) {
    const auto texture = cle::push<cle::memory_type::image>(input, line);
    cle::copy(cle::borrow_image<int, 2>(texture.native_handle(), line), twin);
  }
  const auto borrowed = cle::borrow_buffer<int>(twin.native_handle(), twin.shape(), other);
  cle::pull_async<double>(borrowed.slice(1, 2), column).wait();
  const auto row = cle::pull<float>(array.slice(0, 1));
  return column == std::vector{2.0, 7.0, 12.0} && row[4] == 9 && !profile.records().empty();
}

bool jobs::add_amount(const cle::stream& line, const std::string& options,
                      const std::string& comment) {
  const auto program = cle::program::from_string(
      "kernel void add(global int* pixels) { pixels[get_global_id(0)] += AMOUNT; } //" + comment,
      {.flags = options});
  auto array = cle::push(std::vector{10, 20, 30}, line);
  program["add"](array);
  return cle::pull(array)[2] == 30 + (options.back() - '0');
}

void jobs::queue_work_on_static() {
  static auto volume = cle::push(blocks<float>(3, 60));
  volume = cle::gaussian_blur(volume, 1.0);
}
