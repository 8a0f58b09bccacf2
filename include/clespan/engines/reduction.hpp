#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/reduce.hpp>

namespace clespan {

/// The choices of a variance or standard deviation.
struct deviation_options {
  std::size_t ddof = 0;  ///< The sum of squares is divided by the number of pixels less this.
};

namespace detail {

/// In the order of statistic.cl.
enum class statistic : std::uint8_t {
  minimum,
  maximum,
  minimum_position,
  maximum_position,
  range,
  sum,
  mean,
  variance,
  deviation
};

/// The 64-bit type that holds a sum of integers.
template <class T>
using whole_sum_of = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

void require_pixels(const operation& op, const dims& extents);

/// One statistic of the values of a term, along a run of neighbouring axes.
class reduction {
 public:
  /// Along the axes from `first_axis` up to `end_axis`.
  reduction(const operation& op, const term& values, statistic kind, std::size_t first_axis,
            std::size_t end_axis, std::size_t ddof = 0);

  /// Along all axes.
  reduction(const operation& op, const term& values, statistic kind, std::size_t ddof = 0)
      : reduction(op, values, kind, 0, values.extents().size(), ddof) {}

  /// Writes the results into any array of as many pixels, rounding and saturating.
  void into(const array_ref& dst) const;

  /// The least and greatest value of each part of a statistic::range, in turn.
  [[nodiscard]] array_ref ranges_of_parts() const;

  /// The one result of a sum of reals, a mean or a variance, with all the digits it was found with.
  [[nodiscard]] double real_number() const;

  /// The one result of a sum of integers, as a 64-bit `T`.
  template <class T>
  [[nodiscard]] T number() const {
    // Parts of narrow pixels cannot overflow, and merging them here saves a launch.
    const bool host_merges = length_ > 0 && facts(input_.type()).bytes <= 2;
    const array_ref results = op_->temporary(pixel_type_of<T>, {host_merges ? parts_ : 1});
    if (host_merges) {
      run(results, true, false);
    } else {
      into(results);
    }
    T total = 0;
    for (const T part : download<T>(op_->line(), results)) total += part;
    return total;
  }

 private:
  [[nodiscard]] bool has_double() const { return op_->device().info.supports_double; }
  [[nodiscard]] std::size_t columns_per_item() const {
    return op_->tuning().for_cpu ? 1024 : input_.lanes();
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
};

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/reduction.ipp>
#endif
