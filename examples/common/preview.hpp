#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>

#include <clespan/array/transfer.hpp>
#include <clespan/tiles/regions.hpp>

/// Takes one slice of `T` as a region_sink, and keeps the pixels that a preview shows: all, unless
/// the slice is huge.
template <class T, class Kept>
class picture_sink {
 public:
  using value_type = T;

  picture_sink(std::size_t height, std::size_t width)
      : slice_{height, width},
        step_((std::max(height, width) + 4095) / 4096),
        picture_({(height + step_ - 1) / step_, (width + step_ - 1) / step_}) {}

  [[nodiscard]] clespan::shape<3> shape() const { return {1, slice_[0], slice_[1]}; }
  [[nodiscard]] const clespan::host_array<Kept, 2>& picture() const { return picture_; }

  void write(const clespan::position<3>& origin, clespan::region_view<const T, 3> pixels) {
    const std::size_t bottom = first_showing(origin[1] + pixels.extent(1));
    const std::size_t right = first_showing(origin[2] + pixels.extent(2));
    for (std::size_t y = first_showing(origin[1]); y < bottom; ++y) {
      const T* row = pixels.data_handle() + (((y * step_) - origin[1]) * pixels.extent(2));
      for (std::size_t x = first_showing(origin[2]); x < right; ++x) {
        picture_(y, x) = static_cast<Kept>(row[(x * step_) - origin[2]]);
      }
    }
  }

  void commit() const {}

  /// Takes slice `z` of a device array, and nothing else, off the device.
  void take(const clespan::device_array<T, 3>& volume, std::size_t z) {
    const auto slice = clespan::pull(volume.region({z, 0, 0}, shape()));
    write({}, slice.view());
  }

 private:
  /// The first index of the picture that shows `pixel` or a later one.
  [[nodiscard]] std::size_t first_showing(std::size_t pixel) const {
    return (pixel + step_ - 1) / step_;
  }

  clespan::shape<2> slice_;
  std::size_t step_;
  clespan::host_array<Kept, 2> picture_;
};

using outline_sink = picture_sink<std::uint32_t, std::uint32_t>;

/// Writes a picture with each object outlined. A small one grows, so that the outlines hide little.
void write_picture(const std::filesystem::path& path, const clespan::host_array<double, 2>& values,
                   const clespan::host_array<std::uint32_t, 2>& objects);

/// The z of the slice in which a mask has the most pixels.
std::size_t fullest_slice(const clespan::device_array<std::uint8_t, 3>& mask);

/// Writes the picture of slice `z`.
template <class T>
void write_preview(const std::filesystem::path& path, const clespan::device_array<T, 3>& image,
                   const clespan::device_array<std::uint32_t, 3>& labels, std::size_t z) {
  picture_sink<T, double> values(image.extent(1), image.extent(2));
  outline_sink outlines(image.extent(1), image.extent(2));
  values.take(image, z);
  outlines.take(labels, z);
  write_picture(path, values.picture(), outlines.picture());
}
