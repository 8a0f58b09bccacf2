#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <clespan/engines/reduction.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_pixels(const operation& op, const dims& extents) {
  if (dense_bytes(extents, 1) == 0) {
    fail<shape_error>({op.name(), ": src of shape ", extents, " has no pixels"});
  }
}

CLESPAN_DECL void require_ddof(std::string_view name, std::size_t ddof, std::size_t pixels) {
  if (ddof >= pixels)
    fail<argument_error>(
        {name, ": ddof is ", ddof, ", but must be less than the ", pixels, " pixels"});
}

CLESPAN_DECL macros statistic_macros(const operation& op, statistic kind, pixel_type dst,
                                     bool skips_nan, bool keeps_wide) {
  macros definitions;
  definitions.type("DST", dst).set("STATISTIC", static_cast<int>(kind));
  definitions.set("KEEPS_WIDE", keeps_wide).set("SKIPS_NAN", skips_nan);
  if (kind >= statistic::sum) definitions.type("WIDEST", widest_real(op));
  return definitions;
}

CLESPAN_DECL reduction::reduction(const operation& op, const term& values, statistic kind,
                                  std::size_t first_axis, std::size_t end_axis, std::size_t ddof)
    : op_(&op), input_(op, values, values.extents()), ddof_(ddof), kind_(kind) {
  for (std::size_t axis = 0; axis < values.extents().size(); ++axis) {
    std::size_t& later = axis < end_axis ? length_ : inner_;
    (axis < first_axis ? outer_ : later) *= values.extents()[axis];
  }
  if (outer_ * inner_ == 0 || (length_ == 0 && is_total(kind))) return;
  require_pixels(op, values.extents());
  require_ddof(op.name(), ddof, length_);
  const bool is_position =
      kind == statistic::minimum_position || kind == statistic::maximum_position;
  if (is_position && length_ > UINT32_MAX) {
    fail<shape_error>({op.name(), ": positions on an axis of ", length_, " exceed 32 bits"});
  }
  plan();
}

CLESPAN_DECL void reduction::into(const array_ref& dst) const {
  if (dst.size() == 0) return;
  if (length_ == 0) {
    store(*op_, kind_ == statistic::product ? 1 : 0, dst);
    return;
  }
  const auto fill = [&](const array_ref& out) { run(out, false, false); };
  op_->write(dst, input_.conflicts_with(dst), fill);
}

CLESPAN_DECL array_ref reduction::ranges_of_parts() const {
  array_ref ranges = op_->temporary(input_.type(), {2 * parts_});
  run(ranges, true, false);
  return ranges;
}

CLESPAN_DECL double reduction::real_number() const {
  if (length_ == 0) return kind_ == statistic::product ? 1 : 0;
  const bool host_merges = kind_ == statistic::sum;  // which saves a launch
  const array_ref results = op_->temporary(pixel_type::uint64, {host_merges ? parts_ : 1});
  run(results, host_merges, true);
  double total = 0;
  for (const std::uint64_t bits : download<std::uint64_t>(op_->line(), results)) {
    const auto pair = std::bit_cast<std::array<float, 2>>(bits);
    total += has_double() ? std::bit_cast<double>(bits) : double{pair[0]} + pair[1];
  }
  return total;
}

CLESPAN_DECL scalar reduction::whole_sum() const {
  // Parts of narrow pixels cannot overflow, and merging them here saves a launch.
  const pixel_facts& type = facts(input_.type());
  const bool host_merges = kind_ == statistic::sum && length_ > 0 && type.bytes <= 2;
  const array_ref results =
      op_->temporary(integer_type(8, type.is_signed), {host_merges ? parts_ : 1});
  if (host_merges) {
    run(results, true, false);
  } else {
    into(results);
  }
  std::uint64_t total = 0;
  for (const std::uint64_t part : download<std::uint64_t>(op_->line(), results)) total += part;
  return type.is_signed ? scalar(static_cast<std::int64_t>(total)) : scalar(total);
}

CLESPAN_DECL void reduction::plan() {
  const kernel_tuning& tuning = op_->tuning();
  const std::size_t group = tuning.group;
  const std::size_t per_load = inner_ == 1 ? input_.lanes() : 1;
  const std::size_t across =
      (std::min)({std::bit_ceil(bundles()), tuning.columns_side_by_side, group});
  const std::size_t loads_per_item =
      inner_ == 1 ? tuning.row_loads_per_item : tuning.column_loads_per_item;
  team_ = std::clamp<std::size_t>(std::bit_floor(length_ / per_load / loads_per_item), 1,
                                  group / across);
  const std::size_t round = team_ * per_load * loads_per_item;
  const std::size_t least_share = divide_up(tuning.least_reduction_part, inner_);
  const std::size_t filling = inner_ == 1 ? tuning.filling_groups : tuning.column_groups;
  const std::size_t wanted = (std::max)(filling / groups_per_part(), std::size_t{1});
  share_ = divide_up((std::max)(divide_up(length_, wanted), least_share), round) * round;
  parts_ = divide_up(length_, share_);
}

CLESPAN_DECL void reduction::run(const array_ref& dst, bool keeps_parts, bool keeps_wide) const {
  macros definitions = statistic_macros(*op_, kind_, dst.type, skips_nan_, keeps_wide);
  definitions.set("KEEPS_PARTS", keeps_parts);
  definitions.set("ALONG_COLUMNS", inner_ > 1).set("COLUMNS", columns_per_item());
  compiled_program& program =
      input_.build({&kernels::wide_cl, &kernels::statistic_cl, &kernels::reduce_cl}, definitions);

  const bool merges = parts_ > 1 && !keeps_parts;
  const array_ref states =
      merges ? op_->temporary(pixel_type::uint64, {outer_ * inner_ * parts_ * words_per_state})
             : dst;
  const auto parts = static_cast<cl_uint>(parts_);
  op_->run(program, inner_ > 1 ? "reduce_columns" : "reduce_rows", groups_per_part() * parts_,
           input_.arguments({writes(dst), writes(states), std::uint64_t{outer_ * bundles()},
                             std::uint64_t{length_}, std::uint64_t{share_}, parts,
                             static_cast<cl_int>(team_), ddof_, std::uint64_t{inner_},
                             std::uint64_t{bundles()}}));
  if (!merges) return;
  const std::size_t team = (std::min)(std::bit_floor(parts_), op_->tuning().group);
  op_->run(program, "merge_parts", divide_up(outer_ * inner_, op_->tuning().group / team),
           {writes(dst), reads(states), std::uint64_t{outer_ * inner_}, std::uint64_t{length_},
            parts, static_cast<cl_int>(team), ddof_});
}

CLESPAN_DECL double real_sum(const operation& op, const term& values) {
  const std::size_t count = dense_bytes(values.extents(), 1);
  if (is_real(values.type())) return reduction(op, values, statistic::sum).real_number();
  if (facts(values.type()).bytes <= 2 || count == 0) {
    return reduction(op, values, statistic::sum).whole_sum().real;
  }
  return reduction(op, values, statistic::mean).real_number() * static_cast<double>(count);
}

CLESPAN_DECL std::vector<double> mass_and_moments(const operation& op, const term& values) {
  const pixel_type real = widest_real(op);
  const term weights =
      is_real(values.type()) ? formula(values.type(), "a == a ? a : 0", {values}) : values;
  std::vector sums{real_sum(op, weights)};
  for (std::size_t from_x = values.extents().size(); from_x-- > 0;)
    sums.push_back(real_sum(op, convert(weights, real) * convert(coordinate_term(from_x), real)));
  return sums;
}

CLESPAN_DECL void divide_by_mass(const std::vector<double>& sums, std::span<double> centre) {
  for (std::size_t axis = 0; axis < centre.size(); ++axis)
    centre[axis] =
        sums[0] == 0 ? std::numeric_limits<double>::quiet_NaN() : sums[axis + 1] / sums[0];
}

CLESPAN_DECL dims projected_extents(dims extents, std::size_t from_x) {
  if (from_x < extents.size())
    extents.erase(extents.end() - 1 - static_cast<std::ptrdiff_t>(from_x));
  if (extents.empty()) extents.push_back(1);
  return extents;
}

CLESPAN_DECL pixel_type widest_real(const operation& op) {
  return op.device().info.supports_double ? pixel_type::float64 : pixel_type::float32;
}

CLESPAN_DECL std::size_t counting_groups(std::size_t pixels, std::size_t wanted) {
  const std::size_t useful = divide_up(pixels, std::size_t{1} << 14U);
  const std::size_t needed = divide_up(pixels, std::size_t{1} << 31U);
  return (std::max)(needed, (std::min)(useful, wanted));
}

}  // namespace clespan::detail
