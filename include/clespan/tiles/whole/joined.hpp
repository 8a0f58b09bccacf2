#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

struct named_volume {
  std::string_view name;
  volume_state volume;
};

/// Volumes of one shape that are computed in the same tiles, with one halo for all.
class joined_volumes {
 public:
  /// Tiles then have at least `margin` around their core. Throws shape_error, and argument_error if
  /// the groups differ.
  joined_volumes(std::string_view name, const std::vector<named_volume>& given,
                 std::size_t margin = 0);

  /// What to walk through: the first one's options, and the first source that is on the host.
  [[nodiscard]] const volume_state& lead() const { return lead_; }
  [[nodiscard]] std::size_t size() const { return volumes_.size(); }
  [[nodiscard]] pixel_type type(std::size_t which) const { return volumes_[which].type; }

  /// One of them over all of a tile of lead(). It adds to `place.reached`.
  [[nodiscard]] array_ref outer(std::size_t which, const operation& op, const array_ref& pixels,
                                const tile_place& place) const;

  /// The core and its margin, as far as the volume goes.
  [[nodiscard]] box around(const tile_place& place) const;

  /// One of them over that, as a plain buffer. Throws halo_too_narrow.
  [[nodiscard]] array_ref read(std::size_t which, const operation& op, const array_ref& pixels,
                               tile_place place) const;

 private:
  std::vector<volume_state> volumes_;
  volume_state lead_;
  std::size_t margin_;
};

/// Computes a tile's pixels from those of several volumes, which it leaves as they are.
using joint_step = std::function<array_ref(std::span<const array_ref>, const tile_place&)>;

/// As with_step(), for a step of several inputs.
volume_state with_joint_step(const joined_volumes& inputs, pixel_type type, const halo& reach,
                             joint_step next);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/joined.ipp>
#endif
