#pragma once

#include <clespan/array/array_ref.hpp>

namespace clespan::detail {

class call;

/// What a call asks of mixed_borders, which runs its body.
class border_extension {
 public:
  border_extension() = default;
  border_extension(const border_extension&) = delete;
  border_extension(border_extension&&) = delete;
  border_extension& operator=(const border_extension&) = delete;
  border_extension& operator=(border_extension&&) = delete;
  virtual ~border_extension() = default;

  /// The body has declared this reach. Stops it, if that calls for another mode or wider margins.
  virtual void take_reach(const dims& pixels) = 0;
  /// The body does what an extended image would spoil. Throws argument_error if the modes differ.
  virtual void take_no_reach() = 0;

  /// The call as the user made it.
  [[nodiscard]] virtual call& user() const = 0;

  /// A plain buffer of the user's shape, with the margins.
  [[nodiscard]] virtual array_ref extended(const array_ref& src) const = 0;
  /// The other way, into any array of that pixel type.
  virtual void crop(const array_ref& wide, const array_ref& dst) const = 0;

  /// The body has filled the user's outputs itself.
  bool has_written = false;
  /// See call::takes_extremes_in_turn().
  bool reflects_for_nearest = false;
};

}  // namespace clespan::detail
