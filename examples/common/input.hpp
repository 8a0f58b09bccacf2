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

#include <clespan/io/tiff.hpp>

#include "image_arguments.hpp"

/// One channel of the image, or without one the brightness of its colours.
using image_signal = std::optional<std::size_t>;

/// As read_tiff_info(), with errors that name the program's arguments.
clespan::tiff_info read_info(const image_arguments& asked);

/// The channel that was asked for; else the brightness of a colour picture, or the first channel.
image_signal chosen_signal(const image_arguments& asked, const clespan::tiff_info& info);

/// "channel 1", or "brightness".
std::string name_of(image_signal signal);

/// Whether the file gives the step along each axis that the image has.
bool has_physical_sizes(const clespan::tiff_info& info);

/// Prints the steps, with "?" for those that are not known. Prints nothing if none is.
void print_spacing(const clespan::tiff_info& info);

/// The pixels of a signal, as a region_source. Infinite ones count as missing, and become NaN.
template <class T>
class signal_source {
 public:
  using value_type = T;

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
  std::vector<clespan::tiff_source<T>> channels_;
  clespan::host_array<T, 3> colour_;
};

template <class T>
clespan::host_array<T, 3> read_signal(const image_arguments& asked, image_signal signal) {
  signal_source<T> source(asked, signal);
  clespan::host_array<T, 3> pixels(source.shape());
  source.read({}, pixels.view());
  return pixels;
}
