#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/engines/window.hpp>

namespace clespan::detail {

CLESPAN_DECL window::window(call& user, std::string_view name, const term& values, border mode,
                            int steps)
    : weights_(user.input(name, values)), size_(user.op.volume_of(weights_)) {
  if (weights_.size() == 0) {
    fail<shape_error>(
        {user.op.name(), ": ", name, " of shape ", weights_.extents, " has no pixels"});
  }
  require_few(user.op, weights_.size(), "pixels");
  std::vector<double> reach;
  for (const std::size_t extent : weights_.extents)
    reach.push_back(steps * std::floor(static_cast<double>(extent) / 2));
  user.reaches(reach, mode);
}

CLESPAN_DECL stencil_program window::program(pixel_type result, pixel_type work) const {
  stencil_program made{&kernels::window_cl, result, work};
  made.definitions.type("WEIGHT", weights_.type);
  return made;
}

CLESPAN_DECL argument window::placed(facing way) const {
  return vector_argument(
      int4{size_.width, size_.height, size_.depth, way == facing::mirrored ? -1 : 1});
}

}  // namespace clespan::detail
