#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <clespan/base/error.hpp>

namespace clespan {

/// The distance between the centres of neighbouring pixels, in any unit: one number for all axes,
/// or one for each in the order of the shape, as in `{.spacing = {4, 0.5, 0.5}}`.
/// The operation that takes it throws argument_error if the count is not its arrays' rank, or a
/// value is not positive and finite.
class voxel_spacing {
 public:
  /// 1 on all axes.
  constexpr voxel_spacing() = default;

  /// One value for all axes, or one for each.
  template <class... Values>
    requires(sizeof...(Values) > 0 && (std::is_arithmetic_v<Values> && ...))
  constexpr voxel_spacing(Values... values)
      : voxel_spacing(std::array<double, sizeof...(Values)>{static_cast<double>(values)...}) {
    if (sizeof...(Values) == 1) rank_ = 0;
  }

  /// One value for each axis.
  template <class Value, std::size_t Rank>
    requires std::is_arithmetic_v<Value>
  constexpr voxel_spacing(const std::array<Value, Rank>& values) : rank_(Rank) {
    static_assert(Rank >= 1 && Rank <= 3, "clespan: a spacing has 1 to 3 axes");
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      values_[axis] = static_cast<double>(values[axis]);
    }
  }

  /// The number of axes that it was given for, or 0 if one value serves any number of them.
  [[nodiscard]] constexpr std::size_t rank() const noexcept { return rank_; }

  /// The spacing along an axis. Throws shape_error if it was given for fewer axes.
  [[nodiscard]] constexpr double operator[](std::size_t axis) const {
    if (rank_ == 0) return values_[0];
    if (axis >= rank_) {
      detail::fail<shape_error>({"a spacing of ", rank_, " values has no axis ", axis});
    }
    return values_[axis];
  }

  /// False where the value only stands in for a step that nobody gave, such as the 1 for z of a
  /// file that states y and x alone. Operations use such a value, but writers do not store it.
  [[nodiscard]] constexpr bool is_known(std::size_t axis) const { return !unknown_.at(axis); }

  /// The same values, with that of `axis` marked as a stand-in.
  [[nodiscard]] constexpr voxel_spacing with_unknown(std::size_t axis) const {
    voxel_spacing marked = *this;
    marked.unknown_.at(axis) = true;
    return marked;
  }

  /// Whether both have the same values and rank(), known or not.
  friend constexpr bool operator==(const voxel_spacing& a, const voxel_spacing& b) {
    return a.values_ == b.values_ && a.rank_ == b.rank_;
  }

 private:
  std::array<double, 3> values_{1, 1, 1};
  std::size_t rank_ = 0;
  std::array<bool, 3> unknown_{};
};

namespace detail {

/// The spacing of each axis of an array of `rank` (1 to 3), slowest first, and then ones.
std::array<double, 3> checked_spacing(std::string_view operation, const voxel_spacing& spacing,
                                      std::size_t rank);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/voxel_spacing.ipp>
#endif
