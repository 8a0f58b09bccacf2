#pragma once

#include <cstdint>
#include <optional>

#include <clespan/io/image.hpp>

#include "outputs.hpp"

/// Writes labels as write_labels() does, as a region_sink.
class label_sink {
 public:
  using value_type = std::uint32_t;

  label_sink(const image_arguments& asked, const clespan::image_info& image,
             const clespan::process_group& group)
      : extents_(image.shape) {
    if (extents_[0] == 1) {
      plane_.emplace(asked.labels, clespan::shape{extents_[1], extents_[2]},
                     label_options(asked, image), group);
    } else {
      volume_.emplace(asked.labels, extents_, label_options(asked, image), group);
    }
  }

  [[nodiscard]] clespan::shape<3> shape() const { return extents_; }
  [[nodiscard]] clespan::shape<3> block_shape() const {
    if (volume_) return volume_->block_shape();
    return plane_ ? clespan::shape{1, plane_->block_shape()[0], plane_->block_shape()[1]}
                  : extents_;
  }
  [[nodiscard]] bool is_shared() const {
    return (plane_ && plane_->is_shared()) || (volume_ && volume_->is_shared());
  }

  void write(const clespan::position<3>& origin, clespan::region_view<const value_type, 3> labels) {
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

 private:
  clespan::shape<3> extents_;
  std::optional<clespan::image_sink<value_type, 3>> volume_;
  std::optional<clespan::image_sink<value_type, 2>> plane_;
};
