#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/base/error.hpp>
#include <clespan/base/whole.hpp>

namespace clespan {
namespace detail {

/// Extents or strides of any rank, slowest axis first.
using dims = std::vector<std::size_t>;

/// The bytes of a dense array. Throws shape_error rather than overflow.
std::size_t dense_bytes(std::span<const std::size_t> extents, std::size_t pixel_bytes);

template <std::integral T>
constexpr std::size_t non_negative(T value) {
  if constexpr (std::is_signed_v<T>) {
    if (value < 0) fail<shape_error>({"an extent or index cannot be negative, but is ", value});
  }
  return static_cast<std::size_t>(value);
}

inline void require_axis(std::size_t axis, std::size_t rank) {
  if (axis >= rank) fail<shape_error>({"extent: an array of rank ", rank, " has no axis ", axis});
}

constexpr std::size_t divide_up(std::size_t count, std::size_t per_part) {
  return (count / per_part) + (count % per_part == 0 ? 0 : 1);
}

}  // namespace detail

/// The extents of an array, slowest axis first: `shape{depth, height, width}`.
template <std::size_t Rank>
class shape {
  static_assert(Rank >= 1, "clespan: an array has at least one axis");

 public:
  constexpr shape() = default;

  /// Throws shape_error if an extent is negative.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  constexpr shape(Extents... extents) : extents_{detail::non_negative(extents)...} {}

  constexpr shape(const std::array<std::size_t, Rank>& extents) : extents_(extents) {}

  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  [[nodiscard]] constexpr std::size_t operator[](std::size_t axis) const { return extents_[axis]; }
  [[nodiscard]] constexpr std::size_t& operator[](std::size_t axis) { return extents_[axis]; }
  [[nodiscard]] constexpr auto begin() const noexcept { return extents_.begin(); }
  [[nodiscard]] constexpr auto end() const noexcept { return extents_.end(); }
  [[nodiscard]] constexpr const std::array<std::size_t, Rank>& extents() const noexcept {
    return extents_;
  }

  /// The number of pixels. Throws shape_error if it overflows.
  [[nodiscard]] std::size_t size() const { return detail::dense_bytes(extents_, 1); }

  friend constexpr bool operator==(const shape&, const shape&) = default;

  friend std::ostream& operator<<(std::ostream& out, const shape& self) {
    return out << detail::text({detail::dims(self.begin(), self.end())});
  }

 private:
  std::array<std::size_t, Rank> extents_{};
};

template <std::integral... Extents>
shape(Extents...) -> shape<sizeof...(Extents)>;

/// A parameter given once for all axes, or once for each in the order of the shape. If `T` is an
/// integer, each must be a whole number.
template <class T, std::size_t Rank>
class per_axis {
 public:
  template <class... Values>
    requires(sizeof...(Values) > 0 && (std::is_arithmetic_v<Values> && ...))
  constexpr per_axis(Values... values) {
    static_assert(sizeof...(Values) == 1 || sizeof...(Values) == Rank,
                  "clespan: give one value for all axes, or exactly one for each axis");
    if constexpr (sizeof...(Values) == 1) {
      static_assert(!std::same_as<T, bool> || (std::same_as<Values, bool> && ...),
                    "clespan: give true or false for each axis, not the number of an axis");
      values_.fill(misfit_.convert<T>(values)...);
    } else if constexpr (sizeof...(Values) == Rank) {
      values_ = {misfit_.convert<T>(values)...};
    }
  }

  template <class Value>
  constexpr per_axis(const std::array<Value, Rank>& values) {
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      values_[axis] = misfit_.convert<T>(values[axis]);
    }
  }

  /// Indices and offsets may be given as a position.
  template <std::same_as<shape<Rank>> Position>
    requires std::same_as<T, std::int64_t>
  constexpr per_axis(const Position& position) : per_axis(position.extents()) {}

  /// Throws argument_error, in the name of `operation`, if an integer was given as a fraction.
  [[nodiscard]] constexpr const std::array<T, Rank>& values(
      std::string_view operation = "per_axis") const {
    misfit_.refuse(operation);
    return values_;
  }

 private:
  detail::misfit misfit_;
  std::array<T, Rank> values_{};
};

namespace detail {

template <std::size_t Rank>
dims dims_of(const shape<Rank>& extents) {
  return {extents.extents().data(), extents.extents().data() + Rank};
}

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/shape.ipp>
#endif
