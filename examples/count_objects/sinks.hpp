#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <clespan/io/tiff.hpp>

#include "common/outputs.hpp"
#include "common/preview.hpp"

/// Writes labels as write_labels() does, unless the path is empty, and finds the fullest slice.
class label_sink {
 public:
  using value_type = std::uint32_t;

  label_sink(const std::filesystem::path& path, const clespan::tiff_info& image)
      : extents_(image.shape), background_(extents_[0]) {
    if (path.empty()) return;
    if (extents_[0] == 1) {
      plane_.emplace(path, clespan::shape{extents_[1], extents_[2]}, spacing_of(image));
    } else {
      volume_.emplace(path, extents_, spacing_of(image));
    }
  }

  [[nodiscard]] clespan::shape<3> shape() const { return extents_; }

  void write(const clespan::position<3>& origin, clespan::region_view<const value_type, 3> labels) {
    const std::size_t area = labels.extent(1) * labels.extent(2);
    for (std::size_t z = 0; z < labels.extent(0); ++z) {
      const value_type* slice = labels.data_handle() + (z * area);
      background_[origin[0] + z] += std::count(slice, slice + area, 0U);
    }
    if (volume_) volume_->write(origin, labels);
    if (plane_) {
      plane_->write({origin[1], origin[2]},
                    clespan::region_view<const value_type, 2>(labels.data_handle(),
                                                              labels.extent(1), labels.extent(2)));
    }
  }

  void commit() {
    if (volume_) volume_->commit();
    if (plane_) plane_->commit();
  }

  [[nodiscard]] std::size_t fullest_slice() const {
    return static_cast<std::size_t>(std::min_element(background_.begin(), background_.end()) -
                                    background_.begin());
  }

 private:
  clespan::shape<3> extents_;
  std::vector<std::ptrdiff_t> background_;
  std::optional<clespan::tiff_sink<value_type, 3>> volume_;
  std::optional<clespan::tiff_sink<value_type, 2>> plane_;
};

/// Takes one slice of `T`, and keeps only the pixels that the preview shows.
template <class T, class Kept>
class picture_sink {
 public:
  using value_type = T;

  picture_sink(std::size_t height, std::size_t width)
      : slice_{height, width}, picture_(picture_shape(height, width)) {}

  [[nodiscard]] clespan::shape<3> shape() const { return {1, slice_[0], slice_[1]}; }
  [[nodiscard]] const clespan::host_array<Kept, 2>& picture() const { return picture_; }

  void write(const clespan::position<3>& origin, clespan::region_view<const T, 3> pixels) {
    const std::size_t bottom = first_showing(0, origin[1] + pixels.extent(1));
    const std::size_t right = first_showing(1, origin[2] + pixels.extent(2));
    for (std::size_t y = first_showing(0, origin[1]); y < bottom; ++y) {
      const T* row = pixels.data_handle() + ((shown_at(0, y) - origin[1]) * pixels.extent(2));
      for (std::size_t x = first_showing(1, origin[2]); x < right; ++x) {
        picture_(y, x) = static_cast<Kept>(row[shown_at(1, x) - origin[2]]);
      }
    }
  }

  void commit() const {}

 private:
  [[nodiscard]] std::size_t shown_at(std::size_t axis, std::size_t index) const {
    return index * slice_[axis] / picture_.extent(axis);
  }

  /// The first index of the picture that shows `pixel` or a later one.
  [[nodiscard]] std::size_t first_showing(std::size_t axis, std::size_t pixel) const {
    return ((pixel * picture_.extent(axis)) + slice_[axis] - 1) / slice_[axis];
  }

  clespan::shape<2> slice_;
  clespan::host_array<Kept, 2> picture_;
};
