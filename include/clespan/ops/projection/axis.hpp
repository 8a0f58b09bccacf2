#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/base/statistic.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/reduce/deviation_options.hpp>

namespace clespan {

namespace detail {
void project(call& user, statistic kind, std::size_t from_x, std::size_t ddof);

/// Leads to the projections of a tiled_volume, which a later header declares.
template <class T, std::size_t Rank>
struct projected_as {};

template <statistic Kind, class T>
auto statistic_type() {
  if constexpr (Kind == statistic::minimum || Kind == statistic::maximum) {
    return T{};
  } else if constexpr (Kind == statistic::minimum_position || Kind == statistic::maximum_position) {
    return std::uint32_t{};
  } else if constexpr (is_total(Kind) && std::integral<T>) {
    return whole_sum_of<T>{};
  } else {
    return real_of<T>{};
  }
}

}  // namespace detail

/// The type of the projections below, which are called as functions are. The result has the shape
/// of the input without the axis; a row gives one pixel, and an axis that the input lacks counts as
/// one pixel long. NaN is a missing pixel, and is left out. An
/// expression is projected with no temporary.
///
/// Throws shape_error for a `dst` of another shape, or (except for sums and products) for an axis
/// of no pixels.
template <detail::statistic Kind, std::size_t AxisFromX>
class projection {
 public:
  constexpr explicit projection(std::string_view name) : name_(name) {}

  /// Into `dst`. An integer `dst` saturates. It gets an extreme as by copy(), and the rest rounded
  /// once, at the end.
  template <readable Src, writable Dst>
  void operator()(const Src& src, Dst&& dst) const {
    run(src, dst, 0);
  }

  /// Into a new array. Sums and products of reals, means and deviations are float, or double for
  /// double pixels.
  template <readable Src>
  [[nodiscard]] auto operator()(const Src& src) const {
    return run(src, detail::new_array(), 0);
  }

  /// A variance or deviation. Throws argument_error unless `ddof` is less than the axis's extent.
  template <readable Src, writable Dst>
    requires(detail::takes_ddof(Kind))
  void operator()(const Src& src, Dst&& dst, const deviation_options& options) const {
    run(src, dst, options.ddof);
  }

  /// As above, into a new array.
  template <readable Src>
    requires(detail::takes_ddof(Kind))
  [[nodiscard]] auto operator()(const Src& src, const deviation_options& options) const {
    return run(src, detail::new_array(), options.ddof);
  }

  /// Of a tiled_volume, as another.
  template <class Volume>
    requires(Volume::is_in_tiles)
  [[nodiscard]] auto operator()(const Volume& src, const deviation_options& options = {}) const {
    using type = decltype(detail::statistic_type<Kind, typename Volume::value_type>());
    return project_in_tiles(detail::projected_as<type, rank_from(Volume::rank())>(), name_, src,
                            Kind, AxisFromX, detail::takes_ddof(Kind) ? options.ddof : 0);
  }

  detail::mistake operator()(detail::wrong_argument<1>, detail::any_argument = {}) const;

 private:
  static constexpr std::size_t rank_from(std::size_t rank) {
    return rank > (AxisFromX == 0 ? 1 : AxisFromX) ? rank - 1 : rank;
  }

  template <class Src, class Dst>
  auto run(const Src& src, const Dst& dst, std::size_t ddof) const {
    using type = decltype(detail::statistic_type<Kind, detail::pixel_of<Src>>());
    return detail::run_operation(name_, dst, detail::returns<type, rank_from(Src::rank())>,
                                 detail::project, detail::spatial(src), Kind, AxisFromX, ddof);
  }

  std::string_view name_;
};

/// The least pixel along x, in the input's type.
inline constexpr projection<detail::statistic::minimum, 0> minimum_x_projection{
    "minimum_x_projection"};
/// The least pixel along y, in the input's type.
inline constexpr projection<detail::statistic::minimum, 1> minimum_y_projection{
    "minimum_y_projection"};
/// The least pixel along z, in the input's type.
inline constexpr projection<detail::statistic::minimum, 2> minimum_z_projection{
    "minimum_z_projection"};

/// The greatest pixel along x, in the input's type.
inline constexpr projection<detail::statistic::maximum, 0> maximum_x_projection{
    "maximum_x_projection"};
/// The greatest pixel along y, in the input's type.
inline constexpr projection<detail::statistic::maximum, 1> maximum_y_projection{
    "maximum_y_projection"};
/// The greatest pixel along z, in the input's type.
inline constexpr projection<detail::statistic::maximum, 2> maximum_z_projection{
    "maximum_z_projection"};

/// The sum along x. That of integers is exact, in 64 bits.
inline constexpr projection<detail::statistic::sum, 0> sum_x_projection{"sum_x_projection"};
/// The sum along y. That of integers is exact, in 64 bits.
inline constexpr projection<detail::statistic::sum, 1> sum_y_projection{"sum_y_projection"};
/// The sum along z. That of integers is exact, in 64 bits.
inline constexpr projection<detail::statistic::sum, 2> sum_z_projection{"sum_z_projection"};

/// The product along x. That of integers is exact, in 64 bits, and saturates.
inline constexpr projection<detail::statistic::product, 0> product_x_projection{
    "product_x_projection"};
/// The product along y. That of integers is exact, in 64 bits, and saturates.
inline constexpr projection<detail::statistic::product, 1> product_y_projection{
    "product_y_projection"};
/// The product along z. That of integers is exact, in 64 bits, and saturates.
inline constexpr projection<detail::statistic::product, 2> product_z_projection{
    "product_z_projection"};

/// The mean along x.
inline constexpr projection<detail::statistic::mean, 0> mean_x_projection{"mean_x_projection"};
/// The mean along y.
inline constexpr projection<detail::statistic::mean, 1> mean_y_projection{"mean_y_projection"};
/// The mean along z.
inline constexpr projection<detail::statistic::mean, 2> mean_z_projection{"mean_z_projection"};

/// The variance along x.
inline constexpr projection<detail::statistic::variance, 0> variance_x_projection{
    "variance_x_projection"};
/// The variance along y.
inline constexpr projection<detail::statistic::variance, 1> variance_y_projection{
    "variance_y_projection"};
/// The variance along z.
inline constexpr projection<detail::statistic::variance, 2> variance_z_projection{
    "variance_z_projection"};

/// The standard deviation along x.
inline constexpr projection<detail::statistic::deviation, 0> std_x_projection{"std_x_projection"};
/// The standard deviation along y.
inline constexpr projection<detail::statistic::deviation, 1> std_y_projection{"std_y_projection"};
/// The standard deviation along z.
inline constexpr projection<detail::statistic::deviation, 2> std_z_projection{"std_z_projection"};

/// The first x at which the least pixel lies, as uint32.
inline constexpr projection<detail::statistic::minimum_position, 0>
    x_position_of_minimum_x_projection{"x_position_of_minimum_x_projection"};
/// The first y at which the least pixel lies, as uint32.
inline constexpr projection<detail::statistic::minimum_position, 1>
    y_position_of_minimum_y_projection{"y_position_of_minimum_y_projection"};
/// The first z at which the least pixel lies, as uint32.
inline constexpr projection<detail::statistic::minimum_position, 2>
    z_position_of_minimum_z_projection{"z_position_of_minimum_z_projection"};

/// The first x at which the greatest pixel lies, as uint32.
inline constexpr projection<detail::statistic::maximum_position, 0>
    x_position_of_maximum_x_projection{"x_position_of_maximum_x_projection"};
/// The first y at which the greatest pixel lies, as uint32.
inline constexpr projection<detail::statistic::maximum_position, 1>
    y_position_of_maximum_y_projection{"y_position_of_maximum_y_projection"};
/// The first z at which the greatest pixel lies, as uint32.
inline constexpr projection<detail::statistic::maximum_position, 2>
    z_position_of_maximum_z_projection{"z_position_of_maximum_z_projection"};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/projection/impl/axis.ipp>
#endif
