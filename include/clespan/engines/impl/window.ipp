#pragma once

#include <string_view>

#include <clespan/engines/window.hpp>

namespace clespan::detail {

CLESPAN_DECL window::window(const operation& op, std::string_view name, const array_ref& array)
    : weights_(op.input(name, array)), size_(op.volume_of(array)) {
  if (array.size() == 0) {
    fail<shape_error>({op.name(), ": ", name, " of shape ", array.extents, " has no pixels"});
  }
  require_few(op, array.size(), "pixels");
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
