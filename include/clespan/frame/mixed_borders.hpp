#pragma once

#include <cstddef>
#include <vector>

#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// Gives a border for each axis to a body that knows only one for all. The body gets one of the
/// modes, and a copy of the image that is extended along the axes that have others, as far as the
/// body reaches. It says how far only once it runs, and is then stopped and started again.
class mixed_borders {
 public:
  /// Throws argument_error unless there is one mode, or one for each axis of a frame.
  mixed_borders(call& user, const axis_borders& modes);

  void run(function_ref<void(call&, border)> body);

  /// The body has declared this reach. Stops it, if that calls for another mode or wider margins.
  void take_reach(const dims& pixels);
  /// The body does what an extended image would spoil. Throws argument_error if the modes differ.
  void take_no_reach();

  /// The call as the user made it.
  [[nodiscard]] call& user() const { return *user_; }

  /// A plain buffer of the user's shape, with the margins.
  [[nodiscard]] array_ref extended(const array_ref& src) const;
  /// The other way, into any array of that pixel type.
  void crop(const array_ref& wide, const array_ref& dst) const;

  /// The body has filled the user's outputs itself.
  bool has_written = false;
  bool reflects_for_nearest = false;

 private:
  struct start_again {};

  [[nodiscard]] bool counts(std::size_t axis) const;
  [[nodiscard]] border mode_for_body() const;
  [[nodiscard]] dims wide_extents() const;
  void attempt(function_ref<void(call&, border)> body);

  call* user_;
  std::vector<border> modes_;  // these three are for each of the user's axes
  dims reach_;
  dims margins_;
  border own_;  // what the body applies
  bool is_local_ = false;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/mixed_borders.ipp>
#endif
