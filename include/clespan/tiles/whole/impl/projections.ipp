#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/tiles/whole/projections.hpp>
#include <clespan/tiles/whole/stored.hpp>
#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

/// Each tile is projected by itself, into a few planes that are stored where its core begins. Those
/// along the axis are put together when the result is read. So no tile need span the axis, which
/// would have each slice of a file decoded many times.
class tiled_projection {
 public:
  tiled_projection(std::string_view name, const volume_state& volume, statistic kind,
                   std::size_t axis, std::size_t ddof);

  /// `wanted` has three axes, of which that of the projection does not matter.
  [[nodiscard]] array_ref read(const operation& op, box wanted, pixel_type result) const;

 private:
  using planes = std::vector<array_ref>;

  [[nodiscard]] bool is_position() const {
    return kind_ == statistic::minimum_position || kind_ == statistic::maximum_position;
  }
  [[nodiscard]] bool is_least() const {
    return kind_ == statistic::minimum || kind_ == statistic::minimum_position;
  }

  /// The extreme and its position; the sum or product; or the count, the mean and the squared
  /// deviations.
  [[nodiscard]] std::vector<pixel_type> plane_types(pixel_type src, pixel_type real) const;

  [[nodiscard]] planes planes_of(const operation& op, const array_ref& core,
                                 const box& place) const;

  void merge(const operation& op, const planes& total, const planes& next) const;

  statistic kind_;
  std::size_t axis_;  // of three
  std::size_t ddof_;
  std::vector<shared_scratch> stores_;
  std::vector<box> stored_;  // in the order of the axis
};

CLESPAN_DECL std::vector<pixel_type> tiled_projection::plane_types(pixel_type src,
                                                                   pixel_type real) const {
  if (is_position()) return {src, pixel_type::uint32};
  if (kind_ < statistic::sum) return {src};
  if (is_total(kind_)) return {is_real(src) ? real : integer_type(8, facts(src).is_signed)};
  return std::vector<pixel_type>(kind_ == statistic::mean ? 2 : 3, real);
}

CLESPAN_DECL tiled_projection::planes tiled_projection::planes_of(const operation& op,
                                                                  const array_ref& core,
                                                                  const box& place) const {
  const array_ref pixels = reshape_of(core, place.extents);
  dims extents = place.extents;
  extents[axis_] = 1;
  planes found;
  const auto add = [&](const term& values, statistic kind) {
    found.push_back(op.temporary(stores_[found.size()]->type(), extents));
    reduction(op, values, kind, axis_, axis_ + 1).skip_nan().into(found.back());
  };
  if (is_position()) {
    add(pixels, is_least() ? statistic::minimum : statistic::maximum);
    add(pixels, kind_);
    const auto shift = static_cast<std::uint32_t>(place.origin[axis_]);
    store(op, formula(pixel_type::uint32, "a + b", {found[1], shift}), found[1]);
  } else if (kind_ < statistic::sum || is_total(kind_)) {
    add(pixels, kind_);
  } else {
    add(formula(pixel_type::uint8, "a == a", {pixels}), statistic::sum);
    add(pixels, statistic::mean);
    if (kind_ == statistic::mean) return found;
    add(pixels, statistic::variance);
    store(op, formula(found[2].type, "a > 0 ? a * b : 0", {found[0], found[2]}), found[2]);
  }
  return found;
}

CLESPAN_DECL void tiled_projection::merge(const operation& op, const planes& total,
                                          const planes& next) const {
  const auto update = [&](std::size_t which, std::string_view code, std::vector<term> operands) {
    store(op, formula(total[which].type, code, std::move(operands)), total[which]);
  };
  if (kind_ == statistic::sum) {
    update(0, is_real(total[0].type) ? "a + b" : "add_sat(a, b)", {total[0], next[0]});
  } else if (kind_ == statistic::product) {
    update(0, is_real(total[0].type) ? "a == 0 || b == 0 ? 0 : a * b" : "mad_sat(a, b, a - a)",
           {total[0], next[0]});
  } else if (kind_ < statistic::sum) {
    const term wins =
        formula(pixel_type::uint8,
                is_least() ? "b < a || (a != a && b == b)" : "b > a || (a != a && b == b)",
                {total[0], next[0]});
    for (std::size_t which = total.size(); which-- > 0;)
      update(which, "a ? b : c", {wins, next[which], total[which]});
  } else {  // as pixel_moments::add()
    const term share = formula(total[0].type, "b / (a + b)", {total[0], next[0]});
    const term gap = formula(total[0].type, "b - a", {total[1], next[1]});
    if (kind_ != statistic::mean) {
      update(2, "a + b + (e > 0 && f > 0 ? c * c * e * d : 0)",
             {total[2], next[2], gap, share, total[0], next[0]});
    }
    update(1, "e == 0 ? b : f == 0 ? a : isfinite(c) ? a + c * d : a * (1 - d) + b * d",
           {total[1], next[1], gap, share, total[0], next[0]});
    update(0, "a + b", {total[0], next[0]});
  }
}

CLESPAN_DECL tiled_projection::tiled_projection(std::string_view name, const volume_state& volume,
                                                statistic kind, std::size_t axis, std::size_t ddof)
    : kind_(kind), axis_(axis), ddof_(ddof) {
  const std::vector<device>& devices = volume.options.devices;
  const bool has_double = volume.first_stream().device().info().supports_double &&
                          std::all_of(devices.begin(), devices.end(), [](const device& each) {
                            return each.info().supports_double;
                          });
  for (const pixel_type type :
       plane_types(volume.type, has_double ? pixel_type::float64 : pixel_type::float32)) {
    stores_.push_back(make_scratch(name, volume, type));
  }
  std::mutex mutex;
  std::vector<std::uint64_t> words;
  volume_passes(name, volume, 1)
      .run([&](const operation& op, const array_ref& pixels, tile_place place) {
        const array_ref core = volume.core(op, pixels, place);
        place.core = in_three_axes(place.core);
        const planes found = planes_of(op, core, place.core);
        place.core.extents[axis_] = 1;
        for (std::size_t k = 0; k < found.size(); ++k) keep_core(op, *stores_[k], place, found[k]);
        const std::lock_guard lock(mutex);
        if (!place.probe) append_box(place.core, words);
      });
  for (const shared_scratch& each : stores_) each->publish();
  words = gather_values(volume.members(), words);
  for (std::size_t at = 0; at < words.size(); at += 6) stored_.push_back(box_in(&words[at], 3));
  std::sort(stored_.begin(), stored_.end(),
            [&](const box& a, const box& b) { return a.origin[axis_] < b.origin[axis_]; });
}

CLESPAN_DECL array_ref tiled_projection::read(const operation& op, box wanted,
                                              pixel_type result) const {
  wanted.extents[axis_] = 1;
  planes total;
  for (const shared_scratch& each : stores_)
    total.push_back(reshape_of(op.zeros(each->type(), wanted.size()), wanted.extents));
  for (const box& held : stored_) {
    wanted.origin[axis_] = held.origin[axis_];
    if (!intersect(held, wanted)) continue;
    const box part = overlap_of(held, wanted);
    planes so_far;
    planes next;
    for (std::size_t k = 0; k < total.size(); ++k) {
      so_far.push_back(part_of(total[k], wanted, part));
      next.push_back(stores_[k]->read(op, part));
      if (held.origin[axis_] == 0) copy_pixels(op.line(), next[k], so_far[k], op.name());
    }
    if (held.origin[axis_] > 0) merge(op, so_far, next);
  }
  if (!takes_ddof(kind_)) return stored(op, convert(total.back(), result));
  const term variance = formula(total[0].type, "a > c ? b / (a - c) : NAN",
                                {total[0], total[2], convert(ddof_, total[0].type)});
  return stored(
      op,
      convert(kind_ == statistic::variance ? variance : real_formula("sqrt(a)", variance), result));
}

CLESPAN_DECL volume_state project_volume(std::string_view name, const volume_state& volume,
                                         statistic kind, std::size_t from_x, std::size_t ddof,
                                         pixel_type result) {
  const dims& given = volume.source.extents;
  const dims three = in_three_axes(box_over(given)).extents;
  const std::size_t axis = 2 - from_x;
  if (three[axis] == 0 && kind != statistic::sum) require_pixels_in(name, volume);
  if (three[axis] > 0) require_ddof(name, ddof, three[axis]);
  const auto projection = std::make_shared<const tiled_projection>(name, volume, kind, axis, ddof);
  const bool drops_axis = from_x < given.size();
  const auto fetch = [=](const operation& op, const tile_place& place) {
    box wanted = in_three_axes(place.outer);
    for (std::size_t k = 0; drops_axis && k < axis; ++k) {
      wanted.origin[k] = wanted.origin[k + 1];
      wanted.extents[k] = wanted.extents[k + 1];
    }
    return reshape_of(projection->read(op, wanted, result), place.outer.extents);
  };
  return derived_from(volume, result, fetch, projected_extents(given, from_x));
}

}  // namespace clespan::detail
