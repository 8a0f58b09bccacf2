// Each line is a mistake, and the comment before it is what the compiler must say.

#include <cstdint>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace cle = clespan;

void mistakes(cle::device_array<float, 2>& array, const std::vector<float>& constant,
              std::vector<int>& integers, cle::host_array<float, 3>& volume) {
  // error: the pixel types differ
  cle::push(integers, array);
  // error: the named pixel type must be the destination's
  cle::pull<float>(array, integers);
  // error: the host view and the device array differ in rank
  cle::push(volume.view(), array);
  // error: the host array and the device array differ in rank
  cle::pull(array, volume);
  // error: cannot pull into const pixels
  cle::pull(array, constant);
  // error: pixels are 8- to 64-bit integers, float or double
  static_cast<void>(sizeof(cle::device_array<bool, 2>));
  // error: an image has 1 to 3 axes
  static_cast<void>(sizeof(cle::device_array<float, 4, cle::memory_type::image>));
  // error: give one value for all axes, or exactly one for each axis
  static_cast<void>(cle::per_axis<float, 3>(1.0F, 2.0F));
  // error: give true or false for each axis, not the number of an axis
  static_cast<void>(cle::per_axis<bool, 3>(0));
}

void swapped(const cle::device_array<std::uint32_t, 2>& labels,
             const cle::device_array<float, 2>& reals,
             const cle::device_array<std::uint16_t, 2>& words) {
  // error: labels are integers
  static_cast<void>(cle::labels_statistics(reals, labels));
  // error: the labels and the intensity look swapped
  static_cast<void>(cle::labels_statistics(words, labels));
}

void first_steps(cle::device_array<float, 2>& image, cle::device_array<float, 2>& out,
                 cle::host_array<float, 2>& host, const cle::host_array<std::uint8_t, 3>& stack,
                 const std::vector<float>& values) {
  // error: operations take arrays on the device
  cle::gaussian_blur(host, 2);
  // error: operations take arrays on the device
  cle::gaussian_blur(stack, {1, 2, 2.5});
  // error: operations take arrays on the device
  cle::gaussian_blur(host.view(), out, {1, 2});
  // error: operations take arrays on the device
  cle::gaussian_blur(values, 2);
  // error: operations take arrays on the device
  cle::gaussian_blur(image, host, 2);
  // error: a border goes among the options
  cle::gaussian_blur(image, cle::border::reflect);
  // error: a border goes among the options
  cle::gaussian_blur(image, {1, 2.5}, cle::border::reflect);
  // error: a border goes among the options
  cle::gaussian_blur(image, out, 2, cle::border::reflect);
  // error: a border goes among the options
  cle::gaussian_blur(image, out, 1, 2, cle::border::reflect);
}
