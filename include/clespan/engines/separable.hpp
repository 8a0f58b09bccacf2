#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/engines/sweep.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/kernels/filter.hpp>

namespace clespan::detail {

/// The weight at `size / 2` lies on the pixel itself, and the last furthest up the axis.
using axis_weights = std::vector<double>;

/// Along x, y and z, how many weights after that one lies the one on the pixel.
using axis_origins = std::array<cl_int, 3>;

/// The weights of a separable filter along x, y and z, one list after another.
struct separable_weights {
  std::vector<double> values;
  std::array<cl_int, 3> first{};
  std::array<cl_int, 3> radius{};  // how many weights come before the one on the pixel
  std::array<cl_int, 3> after{};   // as many, unless their number is even or they have an origin
  std::array<double, 3> total{};

  /// Taps that reach past both ends of an axis read the same pixels as nearer ones, and are folded
  /// into those: a huge filter costs no more than the extent.
  separable_weights(const std::array<axis_weights, 3>& along, const triple& extents, border mode,
                    const axis_origins& origins = {});

  [[nodiscard]] axis_window window(std::size_t axis) const { return {radius[axis], after[axis]}; }

  [[nodiscard]] std::uint64_t taps(std::size_t axis) const {
    return static_cast<std::uint64_t>(window(axis).size());
  }

  /// Whether an axis needs a pass.
  [[nodiscard]] bool changes(std::size_t axis) const { return taps(axis) > 1 || total[axis] != 1; }

  /// If all weights are positive and sum to 1, by how many units in the last place the rounding of
  /// the passes can miss the value of a flat image; else 0.
  [[nodiscard]] cl_int flat_slack() const;
};

/// The passes of a separable filter over one array, in real arithmetic.
class separable_filter {
 public:
  separable_filter(const operation& op, const array_ref& src, pixel_type real,
                   const separable_weights& weights, const filter_options& options);

  /// Fills a plain buffer of the real type.
  void run(const array_ref& dst);

  /// As above, from a source of the real type, with only the weights along y. It may leave out
  /// so many rows at either end.
  void run_along_y(const array_ref& dst, std::size_t margin);

  /// As run(), with only the weights along one axis, which sum to 0. Each pixel is taken relative
  /// to that of the result, so that an offset costs no precision and a flat image gives 0.
  void run_differences(const array_ref& dst, std::size_t axis);

 private:
  void launch(std::string_view kernel, pixel_type from, work size,
              std::initializer_list<argument> arguments) const;

  /// Along x and y, and perhaps z.
  [[nodiscard]] volume_sweep sweep_of(bool along_z) const;

  void sweep(bool along_z, const array_ref& dst, cl_int slack) const;

  /// Of the tiles that take any radius along x; 0 if the device has none.
  [[nodiscard]] std::size_t row_tile_width() const;

  [[nodiscard]] std::size_t tile_bytes(std::size_t taps) const;

  [[nodiscard]] bool has_tiles(std::size_t taps) const;

  // Most of a tile would be wasted on a single row.
  [[nodiscard]] bool fits_tiles() const { return size_.height > 1 && has_tiles(weights_->taps(0)); }

  [[nodiscard]] argument fill_before(std::size_t axis) const;

  // `slack` is 0 for all passes but the last.
  void filter_plane(const array_ref& dst, cl_int slack) const;

  void filter_rows(const array_ref& dst, cl_int slack) const;

  void filter_columns(const array_ref& src, const array_ref& dst, std::size_t axis, cl_int slack,
                      std::size_t margin = 0) const;

  const operation* op_;
  const array_ref* src_;
  const separable_weights* weights_;
  filter_options options_;
  pixel_type real_;
  volume_extents size_;
  std::size_t span_;     // outputs along the filtered axis for each item
  std::size_t stretch_;  // pixels along x for each work-group
  std::size_t tile_width_;
  std::size_t tile_height_;
  array_ref table_;
  bool takes_differences_ = false;
};

/// Filters the plain buffer `src` into any array of its shape, rounding once, at the end.
/// Positive weights that sum to 1 keep a flat image to the bit, and only those can skip NaN.
void filter_separably(const operation& op, const array_ref& src, const array_ref& dst,
                      const std::array<axis_weights, 3>& along_xyz, const filter_options& options,
                      const axis_origins& origins = {});

/// separable_filter::run_differences() along an axis counted from x, into a plain buffer of reals.
void filter_differences(const operation& op, const array_ref& src, const array_ref& dst,
                        std::size_t axis, const axis_weights& weights, cl_int origin,
                        const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/separable.ipp>
#endif
