#pragma once

/// \file
/// Footprints of any shape, for rank filters and morphology, and makers of the usual ones.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/base/host_view.hpp>

namespace clespan {
namespace detail {

/// Neighbouring offsets along x, of one height, each of which counts `times`.
struct element_run {
  std::int32_t first;
  std::int32_t last;
  std::int32_t dy;
  std::int32_t dz;
  double height = 0;
  std::int32_t times = 1;

  [[nodiscard]] std::size_t length() const { return static_cast<std::size_t>(last - first) + 1; }
  friend bool operator==(const element_run&, const element_run&) = default;
};

using run_list = std::vector<element_run>;

/// Adds a run at the end of a list, or lengthens the last if it goes on from that.
void append_run(run_list& runs, const element_run& run);

/// A structuring_element of any rank.
struct element_data {
  dims extents;
  std::array<std::int32_t, 3> centre{};  // the index that lies on the pixel, x first
  run_list runs;                         // from the centre, in row-major order

  /// Of the nonzero `values`.
  static element_data of(const dims& extents, std::span<const double> values);
  static element_data box(const dims& extents);
  /// The offsets whose magnitudes, to the `power`, sum to at most `radius` to that power.
  static element_data ball(std::string_view name, std::size_t rank, double radius, int power);
  static element_data neighbors(std::size_t rank, int connectivity);

  [[nodiscard]] bool is_flat() const;
  /// Over all of `extents`: 1 for a member, and else 0.
  [[nodiscard]] std::vector<std::uint8_t> members() const;

  [[nodiscard]] element_data with_origin(std::span<const std::int64_t> origin) const;
  [[nodiscard]] element_data with_heights(std::span<const double> heights) const;
  [[nodiscard]] element_data without_centre() const;
  /// The others within `extents`, of which there may be none.
  [[nodiscard]] element_data complement() const;
  [[nodiscard]] element_data iterated(int iterations) const;
};

/// Throws unless an element may have these extents.
void require_element_extents(std::string_view name, const dims& extents);

/// Throws shape_error unless they are equal.
void require_heights_fit(const dims& heights, const dims& element);

template <class Host, std::size_t Rank>
concept host_data_of_rank = host_data<Host> && view_of<const Host>::rank() == Rank;

template <mdspan_like View>
std::vector<double> row_major_numbers(const View& view) {
  const auto extents = shape_of(view);
  require_element_extents("structuring_element", dims_of(extents));
  std::vector<double> numbers(extents.size());
  for (std::size_t position = 0; position < numbers.size(); ++position) {
    std::array<typename View::index_type, View::rank()> index{};
    for (std::size_t axis = View::rank(), rest = position; axis-- > 0; rest /= extents[axis])
      index[axis] = static_cast<typename View::index_type>(rest % extents[axis]);
    numbers[position] = static_cast<double>(view[index]);
  }
  return numbers;
}

}  // namespace detail

/// The pixels around each one that a rank filter or a morphological operation looks at: scipy's
/// `footprint`, `structure` and `origin` in one value. It lives on the host, and suits any device.
/// Its centre, which lies on the pixel, is at extent / 2 + origin, and need not be a member.
template <std::size_t Rank>
class structuring_element {
  static_assert(Rank >= 1 && Rank <= 3, "clespan: a structuring element has 1 to 3 axes");

 public:
  /// Of the nonzero pixels of a host_array or mdspan; pull() an array that is on a device. Throws
  /// shape_error for no pixels, and argument_error for only zeros or more than 2^22 pixels.
  template <detail::host_data_of_rank<Rank> Host>
  explicit structuring_element(const Host& footprint)
      : structuring_element(detail::shape_of(detail::as_view(footprint)),
                            detail::row_major_numbers(detail::as_view(footprint))) {}

  /// As above, from values in row-major order: `structuring_element(shape{2, 2}, {1, 1, 0, 1})`.
  structuring_element(const clespan::shape<Rank>& extents, const std::vector<double>& footprint)
      : state_(detail::element_data::of(detail::dims_of(extents), footprint)) {}

  /// This with its centre at extent / 2 + `origin`. Throws argument_error if that is outside it.
  [[nodiscard]] structuring_element with_origin(const per_axis<std::int64_t, Rank>& origin) const {
    return structuring_element(state_.with_origin(origin.values("with_origin")));
  }

  /// This as a non-flat element: a grey erosion subtracts each member's height, and a dilation adds
  /// it. Throws shape_error for another shape, and argument_error unless the members' are finite.
  template <detail::host_data_of_rank<Rank> Host>
    requires(!detail::is_shapeless<Host>)
  [[nodiscard]] structuring_element with_heights(const Host& heights) const {
    const auto view = detail::as_view(heights);
    detail::require_heights_fit(detail::dims_of(detail::shape_of(view)), state_.extents);
    return with_heights(detail::row_major_numbers(view));
  }

  /// As above, from a value for each position of shape(), in row-major order.
  [[nodiscard]] structuring_element with_heights(const std::vector<double>& heights) const {
    return structuring_element(state_.with_heights(heights));
  }

  /// This without the pixel itself. Throws argument_error if nothing is left.
  [[nodiscard]] structuring_element without_centre() const {
    return structuring_element(state_.without_centre());
  }

  [[nodiscard]] clespan::shape<Rank> shape() const {
    clespan::shape<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = state_.extents[axis];
    return extents;
  }

  /// 1 for each member, and else 0.
  [[nodiscard]] host_array<std::uint8_t, Rank> footprint() const {
    host_array<std::uint8_t, Rank> pixels(shape());
    std::uint8_t* next = pixels.data();
    for (const std::uint8_t member : state_.members()) *next++ = member;
    return pixels;
  }

 private:
  friend struct detail::access;

  explicit structuring_element(detail::element_data state) : state_(std::move(state)) {}

  detail::element_data state_;
};

template <host_data Host>
structuring_element(const Host&) -> structuring_element<detail::view_of<const Host>::rank()>;

/// The offsets within a Euclidean distance. Throws argument_error for a negative or NaN radius, or
/// one whose box has more than 2^22 pixels.
[[nodiscard]] inline structuring_element<2> disk(double radius) {
  return detail::access::make<structuring_element<2>>(
      detail::element_data::ball("disk", 2, radius, 2));
}

/// As disk(), in 3D.
[[nodiscard]] inline structuring_element<3> ball(double radius) {
  return detail::access::make<structuring_element<3>>(
      detail::element_data::ball("ball", 3, radius, 2));
}

/// As disk(), within a taxicab distance.
[[nodiscard]] inline structuring_element<2> diamond(double radius) {
  return detail::access::make<structuring_element<2>>(
      detail::element_data::ball("diamond", 2, radius, 1));
}

/// As diamond(), in 3D.
[[nodiscard]] inline structuring_element<3> octahedron(double radius) {
  return detail::access::make<structuring_element<3>>(
      detail::element_data::ball("octahedron", 3, radius, 1));
}

/// A full box, whose extents may be even: scipy's `size`.
template <std::size_t Rank>
[[nodiscard]] structuring_element<Rank> footprint_rectangle(const shape<Rank>& extents) {
  return detail::access::make<structuring_element<Rank>>(
      detail::element_data::box(detail::dims_of(extents)));
}

/// The pixel, and the neighbours that are a step away along at most `axes` axes: in 3D, 6, 18 or 26
/// of them. Throws argument_error unless `axes` is from 1 to `Rank`.
template <std::size_t Rank>
[[nodiscard]] structuring_element<Rank> generate_binary_structure(whole<int> axes = 1) {
  return detail::access::make<structuring_element<Rank>>(
      detail::element_data::neighbors(Rank, axes.value("generate_binary_structure")));
}

/// The element that reaches in one step what a flat `element` reaches in `iterations`. Throws
/// argument_error unless those are from 1 to 1000.
template <std::size_t Rank>
[[nodiscard]] structuring_element<Rank> iterate_structure(const structuring_element<Rank>& element,
                                                          whole<int> iterations) {
  return detail::access::make<structuring_element<Rank>>(
      detail::access::state(element).iterated(iterations.value("iterate_structure")));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/structuring_element.ipp>
#endif
