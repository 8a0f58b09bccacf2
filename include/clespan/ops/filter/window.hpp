#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/ops/filter/footprint.hpp>

namespace clespan::detail {

/// A user's array of weights, or footprint, as a plain buffer. Its element at extent / 2 lies on
/// the pixel.
class window {
 public:
  /// Throws shape_error if it is empty, and argument_error if it is too large.
  CLESPAN_HOST_CONTROL window(const operation& op, std::string_view name, const array_ref& array)
      : weights_(op.input(name, array)), size_(op.volume_of(array)) {
    if (array.size() == 0) {
      fail<shape_error>({op.name(), ": ", name, " of shape ", array.extents, " has no pixels"});
    }
    require_few(op, array.size(), "pixels");
  }

  enum class facing : std::uint8_t { forward, mirrored };

  [[nodiscard]] const array_ref& weights() const { return weights_; }

  [[nodiscard]] stencil_program program(pixel_type result, pixel_type work) const {
    stencil_program made{&kernels::window_cl, result, work};
    made.definitions.type("WEIGHT", weights_.type);
    return made;
  }

  /// The second of a kernel's WINDOW_PARAMETERS.
  [[nodiscard]] argument placed(facing way) const {
    return vector_argument(
        int4{size_.width, size_.height, size_.depth, way == facing::mirrored ? -1 : 1});
  }

 private:
  array_ref weights_;
  volume_extents size_;
};

}  // namespace clespan::detail
