#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/kernels/whole.hpp>
#include <clespan/tiles/whole/relaxation.hpp>
#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

/// As wide as most objects, if tiles will be far wider. The layer around a core must not be a face.
CLESPAN_DECL std::size_t flood_margin(const volume_state& volume) {
  constexpr double bytes_for_a_pixel = 32;
  const tile_options& options = volume.options;
  const auto axes = static_cast<double>(axes_that_count(volume.source.extents).size());
  double side =
      options.memory_budget == 0
          ? HUGE_VAL
          : std::pow(static_cast<double>(options.memory_budget) / bytes_for_a_pixel, 1 / axes);
  if (!options.largest_tile.empty()) {
    side = (std::min)(side, static_cast<double>(*std::max_element(options.largest_tile.begin(),
                                                                  options.largest_tile.end())));
  }
  return static_cast<std::size_t>(std::clamp(side / 20, 2.0, 20.0));
}

/// The bits of falls.cl, for plain buffers that hold `place`.
CLESPAN_DECL cl_uint find_falls(const operation& op, const array_ref& values,
                                const array_ref& known, const box& place, const box& core) {
  const box own = in_three_axes(seen_from(place, core));
  const volume_extents size = op.volume_of(values);
  int4 first{};
  int4 end{};
  for (std::size_t k = 0; k < 3; ++k) {
    first.at(k) = static_cast<cl_int>(own.origin[2 - k]);
    end.at(k) = static_cast<cl_int>(own.origin[2 - k] + own.extents[2 - k]);
  }
  const std::size_t share = op.tuning().first_rows_block;
  const array_ref flags = op.zeros(pixel_type::uint32, 1);
  op.run(op.build({&kernels::falls_cl}, macros().type("VALUE", values.type).set("SHARE", share)),
         "flag_falls", divide_up(values.size(), share),
         {reads(values), reads(known), std::uint64_t{values.size()},
          vector_argument(int4{size.width, size.height, size.depth, 0}), vector_argument(first),
          vector_argument(end), writes(flags)});
  return download_one<cl_uint>(op.line(), flags);
}

/// Raises the values within the faces of a core to what was known, which for most is nothing.
CLESPAN_DECL void forget_inside(const operation& op, const array_ref& values,
                                const array_ref& known, box core) {
  for (std::size_t axis = 0; axis < core.origin.size(); ++axis) {
    if (core.extents[axis] == values.extents[axis]) continue;  // no tile lies beside it
    if (core.extents[axis] <= 2) return;
    ++core.origin[axis];
    core.extents[axis] -= 2;
  }
  const box all = box_over(values.extents);
  copy_pixels(op.line(), part_of(known, all, core), part_of(values, all, core), op.name());
}

/// Which tiles of a flood have to be done again. All boxes have three axes.
class flood_agenda {
 public:
  static constexpr cl_uint core_bit = 1U << 13U;

  /// The tile is about to read its neighbours, so what they have asked for so far is done.
  void begin(const box& core) {
    const std::lock_guard lock(mutex_);
    std::erase_if(asked_, [&](const box& part) { return overlap_of(core, part) == part; });
  }

  /// Once the tile is written. `falls` are those of find_falls().
  void end(const box& core, cl_uint falls, bool is_first) {
    const std::lock_guard lock(mutex_);
    if (is_first) cores_.push_back(core);
    for (std::size_t bit = 0; bit < 27; ++bit) {
      if (((falls & ~core_bit) >> bit) % 2 == 0) continue;
      box side = core;
      for (std::size_t axis = 3, digits = bit; axis-- > 0; digits /= 3) {
        if (digits % 3 == 1) continue;
        side.origin[axis] =
            digits % 3 == 0 ? core.origin[axis] - 1 : core.origin[axis] + core.extents[axis];
        side.extents[axis] = 1;
      }
      asked_.push_back(side);
    }
  }

  /// All members call this after a round. False if none has anything left to do.
  bool take(const team& members, std::vector<box>& own) {
    std::vector<std::uint64_t> words;
    for (const box& part : std::exchange(asked_, {})) append_box(part, words);
    words = gather_values(members, words);
    std::vector<box> parts;
    for (std::size_t at = 0; at < words.size(); at += 6) parts.push_back(box_in(&words[at], 3));
    own.clear();
    for (const box& core : cores_) {
      if (std::any_of(parts.begin(), parts.end(),
                      [&](const box& part) { return intersect(core, part); }))
        own.push_back(core);
    }
    return !parts.empty();
  }

 private:
  std::mutex mutex_;
  std::vector<box> cores_;  // of this member
  std::vector<box> asked_;  // where a value can fall
};

CLESPAN_DECL volume_state relax_in_tiles(
    std::string_view name, std::vector<named_volume> inputs, pixel_type type, relaxation kind,
    connectivity neighbors, function_ref<flood_stage(const flood_box&)> begin,
    const std::function<term(const flood_box&, const array_ref&)>& marks) {
  const volume_state like = inputs.front().volume;
  inputs.front().volume = on_like_devices(like);
  const joined_volumes joined(name, inputs, flood_margin(like));
  const shared_scratch scratch = make_scratch(name, like, type, 2);
  const shared_scratch result = marks ? make_scratch(name, like, pixel_type::uint8, 2) : scratch;
  flood_agenda agenda;
  bool is_first = true;
  const auto visit = [&](const operation& op, const array_ref& pixels, const tile_place& place) {
    const box around = joined.around(place);
    const auto input = [&](std::size_t which) { return joined.read(which, op, pixels, place); };
    const flood_box part{op, around, input};
    flood_stage stage = begin(part);
    const array_ref known = op.temporary(type, around.extents);
    store(op, constant_term(type, highest_whole(type).low), known);
    if (!place.probe) agenda.begin(in_three_axes(place.core));
    scratch->read_into(op, around, known);
    store(op, formula(type, "min(a, b)", {stage.values, known}), stage.values);
    relax(op, stage.values, stage.rules, kind, neighbors);
    stage.rules = {};
    if (marks) {
      const array_ref all = stored(op, marks(part, stage.values));
      keep_core(op, *result, place, op.input("src", part_of(all, around, place.core)));
      forget_inside(op, stage.values, known, seen_from(around, place.core));
    }
    const cl_uint falls = find_falls(op, stage.values, known, around, place.core);
    if (!is_first && (falls & flood_agenda::core_bit) == 0) return;
    keep_core(op, *scratch, place, op.input("src", part_of(stage.values, around, place.core)));
    if (!place.probe) agenda.end(in_three_axes(place.core), falls, is_first);
  };

  volume_passes passes(name, joined.lead(), 1);
  passes.run(visit);
  is_first = false;
  // Rounds go back and forth, so that a flood crosses many tiles in one whichever way it runs.
  bool goes_back = true;
  for (std::vector<box> again; agenda.take(like.members(), again); goes_back = !goes_back) {
    scratch->publish();
    if (marks) result->publish();
    const auto skipped = static_cast<std::ptrdiff_t>(3 - like.source.extents.size());
    for (box& core : again) {
      core.origin.erase(core.origin.begin(), core.origin.begin() + skipped);
      core.extents.erase(core.extents.begin(), core.extents.begin() + skipped);
    }
    if (!goes_back) std::reverse(again.begin(), again.end());
    passes.run_over(again, visit);
  }
  return volume_in(result, like);
}

}  // namespace clespan::detail
