#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/engines/footprint.hpp>

namespace clespan::detail {

/// A user's array of weights, or footprint, as a plain buffer. Its element at extent / 2 lies on
/// the pixel. It keeps its planes along an axis on which the image has extent 1: all of them lie on
/// the image's one, whatever the border.
class window {
 public:
  /// Declares the reach of that many `steps` with it. Throws shape_error if it is empty, and
  /// argument_error if it is too large.
  window(call& user, std::string_view name, const term& values, border mode, int steps = 1);

  enum class facing : std::uint8_t { forward, mirrored };

  [[nodiscard]] const array_ref& weights() const { return weights_; }

  [[nodiscard]] stencil_program program(pixel_type result, pixel_type work) const;

  /// The second of a kernel's WINDOW_PARAMETERS.
  [[nodiscard]] argument placed(facing way) const;

 private:
  array_ref weights_;
  volume_extents size_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/window.ipp>
#endif
