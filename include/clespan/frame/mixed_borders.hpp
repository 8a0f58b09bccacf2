#pragma once

#include <cstddef>
#include <vector>

#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// Gives a border for each axis to a body that knows only one for all. The body gets one of the
/// modes, and a copy of the image that is extended along the axes that have others, as far as the
/// body reaches. It says how far only once it runs, and is then stopped and started again.
class mixed_borders final : public border_extension {
 public:
  /// Throws argument_error unless there is one mode, or one for each axis of a frame.
  mixed_borders(call& user, const axis_borders& modes);

  void run(function_ref<void(call&, border)> body);

  void take_reach(const dims& pixels) override;
  void take_no_reach() override;
  [[nodiscard]] call& user() const override { return *user_; }
  [[nodiscard]] array_ref extended(const array_ref& src) const override;
  void crop(const array_ref& wide, const array_ref& dst) const override;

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
