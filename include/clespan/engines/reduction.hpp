#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/base/statistic.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/reduce.hpp>

namespace clespan::detail {

void require_pixels(const operation& op, const dims& extents);

/// Throws argument_error unless it is less than the number of pixels.
void require_ddof(std::string_view name, std::size_t ddof, std::size_t pixels);

/// The 64-bit words that hold any `state` of statistic.cl.
inline constexpr std::size_t words_per_state = 4;

/// What wide.cl and statistic.cl need.
macros statistic_macros(const operation& op, statistic kind, pixel_type dst, bool skips_nan,
                        bool keeps_wide = false);

/// One statistic of the values of a term, along a run of neighbouring axes.
class reduction {
 public:
  /// Along the axes from `first_axis` up to `end_axis`.
  reduction(const operation& op, const term& values, statistic kind, std::size_t first_axis,
            std::size_t end_axis, std::size_t ddof = 0);

  /// Along all axes.
  reduction(const operation& op, const term& values, statistic kind, std::size_t ddof = 0)
      : reduction(op, values, kind, 0, values.extents().size(), ddof) {}

  /// Leaves NaN out of sums, products, means and variances too. Extremes always do.
  reduction& skip_nan() {
    skips_nan_ = kind_ >= statistic::sum && is_real(input_.type());
    return *this;
  }

  /// Writes the results into any array of as many pixels, rounding and saturating.
  void into(const array_ref& dst) const;

  /// The least and greatest value of each part of a statistic::range, in turn.
  [[nodiscard]] array_ref ranges_of_parts() const;

  /// The one result of a sum or product of reals, a mean or a variance, with all the digits it was
  /// found with.
  [[nodiscard]] double real_number() const;

  /// The one result of a sum or product of integers, saturated to 64 bits of their signedness.
  [[nodiscard]] scalar whole_sum() const;

 private:
  [[nodiscard]] bool has_double() const { return op_->device().info.supports_double; }
  [[nodiscard]] std::size_t columns_per_item() const {
    return (std::max)(op_->tuning().least_columns_per_item, input_.lanes());
  }
  [[nodiscard]] std::size_t bundles() const { return divide_up(inner_, columns_per_item()); }
  [[nodiscard]] std::size_t groups_per_part() const {
    return divide_up(outer_ * bundles(), op_->tuning().group / team_);
  }

  /// Gives each item several loads, and cuts lines into parts until the device is full.
  void plan();

  void run(const array_ref& dst, bool keeps_parts, bool keeps_wide) const;

  const operation* op_;
  fused_input input_;
  std::size_t outer_ = 1;
  std::size_t length_ = 1;
  std::size_t inner_ = 1;
  std::size_t team_ = 1;
  std::size_t share_ = 1;
  std::size_t parts_ = 1;
  std::uint64_t ddof_;
  statistic kind_;
  bool skips_nan_ = false;
};

/// The sum of any values, as a real number.
double real_sum(const operation& op, const term& values);

/// The sum of the values, and then of them times each coordinate. NaN is left out.
std::vector<double> mass_and_moments(const operation& op, const term& values);

/// Makes a centre of mass of those.
void divide_by_mass(const std::vector<double>& sums, std::span<double> centre);

/// The shape of a projection along an axis.
dims projected_extents(dims extents, std::size_t from_x);

/// Double, if the device has it.
pixel_type widest_real(const operation& op);

/// About `wanted` work-groups, each with a share of the pixels that a 32-bit counter can count.
std::size_t counting_groups(std::size_t pixels, std::size_t wanted);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/reduction.ipp>
#endif
