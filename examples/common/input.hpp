#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <clespan/io/image.hpp>

#include "gaps.hpp"
#include "image_arguments.hpp"

/// One channel of the image, or without one the brightness of its colours.
using image_signal = std::optional<std::size_t>;

/// Of the part of the image that was asked for.
clespan::image_info read_info(const image_arguments& asked);

/// The channel that was asked for; else the brightness of a colour picture, or the first channel.
image_signal chosen_signal(const image_arguments& asked, const clespan::image_info& info);

/// "channel 1", or "brightness".
std::string name_of(image_signal signal);

/// Whether the file gives the step along each axis that the image has.
bool has_physical_sizes(const clespan::image_info& info);

/// Prints the steps, with "?" for those that are not known. Prints nothing if none is.
void print_spacing(const clespan::image_info& info);

/// The pixels of a signal, as a region_source. Infinite ones count as missing, and become NaN.
template <class T>
class signal_source {
 public:
  using value_type = T;
  static constexpr bool unchanging = true;

  /// Brightness needs a real `T`.
  signal_source(const image_arguments& asked, image_signal signal) {
    for (std::size_t colour = 0; colour < (signal ? 1U : 3U); ++colour) {
      channels_.emplace_back(asked.image, asked.part(signal.value_or(colour)));
    }
  }

  [[nodiscard]] clespan::shape<3> shape() const { return channels_.front().shape(); }
  [[nodiscard]] clespan::shape<3> block_shape() const { return channels_.front().block_shape(); }

  void read(const clespan::position<3>& origin, const clespan::region_view<T, 3>& box) {
    channels_.front().read(origin, box);
    if constexpr (std::is_floating_point_v<T>) {
      T* pixels = box.data_handle();
      for (std::size_t colour = 1; colour < channels_.size(); ++colour) {
        colour_.resize({box.extent(0), box.extent(1), box.extent(2)});
        channels_[colour].read(origin, colour_.view());
        std::transform(colour_.begin(), colour_.end(), pixels, pixels, std::plus<T>());
      }
      // The colours weigh the same, so that blue objects count as much as green ones.
      const auto colours = static_cast<T>(channels_.size());
      std::transform(pixels, pixels + box.size(), pixels, [colours](T sum) {
        return std::isinf(sum) ? std::numeric_limits<T>::quiet_NaN() : sum / colours;
      });
    }
  }

 private:
  std::vector<clespan::image_source<T>> channels_;
  clespan::host_array<T, 3> colour_;
};

/// The same pixels on the device.
template <class T>
clespan::device_array<T, 3> load_signal(const image_arguments& asked, image_signal signal) {
  if (signal) return without_infinities(clespan::load<T>(asked.image, asked.part(*signal)));
  signal_source<T> source(asked, signal);
  clespan::host_array<T, 3> pixels(source.shape());
  source.read({}, pixels.view());
  return clespan::push(pixels);
}
