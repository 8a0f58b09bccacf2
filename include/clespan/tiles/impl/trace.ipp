#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/tiles/trace.hpp>
#include <clespan/tiles/whole_forms.hpp>

namespace clespan::detail {

CLESPAN_DECL halo_too_narrow::halo_too_narrow(std::string_view name, const tile_place& place,
                                              dims wanted)
    : argument_error(text({name, ": the tile at ", place.core.origin, " now needs a halo of ",
                           wanted, ", where ", place.halo, " was enough; ",
                           "the source and the steps must give the same pixels each time"})),
      needed(std::move(wanted)) {}

CLESPAN_DECL std::size_t add_distances(std::size_t a, std::size_t b) {
  return a + (std::min)(b, whole_axis - a);
}

CLESPAN_DECL std::size_t widest_of(const dims& radii) {
  return radii.empty() ? 0 : *std::max_element(radii.begin(), radii.end());
}

CLESPAN_DECL bool lets_out(reach_kind kind) {
  return kind == reach_kind::leaves || kind == reach_kind::pulled;
}

CLESPAN_DECL tile_trace::tile_trace(const trace_rules& rules, const array_ref& pixels,
                                    const tile_place& place, dims reached)
    : rules_(&rules),
      place_(&place),
      tile_(box_over(place.outer.extents)),
      core_(core_in_tile(place)),
      contents_(tile_.extents, core_, place.volume),
      before_(std::move(reached)),
      greatest_(rank()),
      escaped_(rank()) {
  is_probe = place.probe;
  created(pixels);
}

CLESPAN_DECL void tile_trace::created(const array_ref& array) {
  contents_.forget(array);
  histories_.erase(array.memory);
  // It may be filled from the host, with another channel or with the tile's own pixels.
  if (array.extents != tile_.extents) return;
  contents_.put(array, tile_, dims(rank()));
  array.memory->set_watch(watch_);
}

CLESPAN_DECL void tile_trace::stepped(std::string_view name, std::span<const array_ref> inputs,
                                      std::span<const array_ref> outputs, const reach& declared) {
  if (declared.kind == reach_kind::pushed) {
    note_push(outputs.front());
    return;
  }
  if (declared.kind == reach_kind::leaves) {
    for (const array_ref& input : inputs) handed_out_.insert(input.memory);
  }
  operands step = gather(inputs, outputs);
  if (step.anchor == nullptr) {
    note_unrelated(name, inputs, outputs, declared);
  } else {
    for (const array_ref& input : inputs) blend_in(input, step, widest_of(declared.pixels) == 0);
    judge(name, declared, step);
    if (step.is_patchy) note_gaps(name);
    extend(name, declared.pixels, step);
    raise_to(greatest_, step.reach);
    if (lets_out(declared.kind)) raise_to(escaped_, step.reach);
    for (const array_ref& output : outputs) write(name, output, declared.kind, step);
  }
  if (rules_->visits && !place_->probe) verdict();
}

CLESPAN_DECL dims tile_trace::unsure_pixels(bool at_start) const {
  dims unsure(rank());
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    const std::size_t start = place_->outer.origin[axis];
    if (at_start ? start == 0 : start + tile_.extents[axis] == place_->volume[axis]) continue;
    const std::size_t own = add_distances(greatest_[axis], has_unseen_ ? rules_->unseen[axis] : 0);
    unsure[axis] = add_distances(before_[axis], own);
  }
  return unsure;
}

CLESPAN_DECL void tile_trace::returned(const array_ref& result) {
  // Another shape has an error of its own.
  if (result.extents != tile_.extents && result.extents != core_.extents) return;
  const box& part = result.extents == tile_.extents ? tile_ : core_;
  if (const auto found = contents_.find(result)) {
    if (!found->spot || found->spot->part != part) note_shift("the result");
    if (found->is_patchy) note_gaps("the result");
    return;
  }
  operands step{&result, tile_spot{part, {}}, escaped_};
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    step.spot->axes.push_back(std::size_t{1} << axis);
  }
  blend_in(result, step, false);
  raise_to(greatest_, step.reach);
}

CLESPAN_DECL dims tile_trace::verdict() {
  if (watch_->strayed)
    lose_sight("the callable", "uses the tile on another thread", has_free_views());
  dims needed = before_;
  bool is_narrow = false;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    const std::size_t own = add_distances(greatest_[axis], has_unseen_ ? rules_->unseen[axis] : 0);
    needed[axis] = useful_halo(add_distances(needed[axis], (std::max)(own, rules_->least[axis])),
                               place_->volume[axis]);
    is_narrow = is_narrow || needed[axis] > place_->halo[axis];
  }
  // Widening comes first: a small kernel may only happen to have the shape of this tile.
  if (is_narrow) throw halo_too_narrow(rules_->name, *place_, needed);
  if (!refusal_.empty()) fail<argument_error>({rules_->name, ": ", refusal_});
  return needed;
}

CLESPAN_DECL bool tile_trace::is_shared(const array_ref& array) const {
  return array.memory && (array.memory->borrowed() || handed_out_.contains(array.memory));
}

CLESPAN_DECL void tile_trace::note_push(const array_ref& array) {
  if (const auto found = contents_.find(array)) {
    contents_.put(array, found->spot ? std::optional(found->spot->part) : std::nullopt, escaped_);
  } else {
    history& past = histories_[array.memory] = history();
    past.size = array.size();
    past.name = "push";
    past.carried = escaped_;
  }
}

CLESPAN_DECL tile_trace::operands tile_trace::gather(std::span<const array_ref> inputs,
                                                     std::span<const array_ref> outputs) const {
  operands step{nullptr, {}, dims(rank())};
  for (const array_ref& input : inputs) {
    if (is_shared(input)) raise_to(step.reach, escaped_);
    const auto found = contents_.find(input);
    if (!found) continue;
    raise_to(step.reach, found->reach);
    step.is_patchy = step.is_patchy || found->is_patchy;
    if (step.anchor == nullptr) {
      step.anchor = &input;
      step.spot = found->spot;
    }
    step.aligned = step.aligned && step.spot && found->spot && found->spot->part == step.spot->part;
  }
  for (const array_ref& output : outputs) {
    if (step.anchor != nullptr) break;
    if (const auto found = contents_.find(output)) {
      step.anchor = &output;
      step.spot = found->spot;
    }
  }
  return step;
}

CLESPAN_DECL void tile_trace::note_unrelated(std::string_view name,
                                             std::span<const array_ref> inputs,
                                             std::span<const array_ref> outputs,
                                             const reach& declared) {
  history past{0, 0, declared, std::string(name), dims(rank())};
  for (const array_ref& input : inputs) {
    if (is_shared(input)) raise_to(past.carried, escaped_);
    const auto known = histories_.find(input.memory);
    if (known == histories_.end()) continue;
    raise_to(past.carried, known->second.carried);
    past.radius = (std::max)(past.radius, known->second.radius);
    if (known->second.worst.kind <= past.worst.kind) continue;
    past.worst = known->second.worst;
    past.name = known->second.name;
  }
  past.radius = add_distances(past.radius, widest_of(declared.pixels));
  for (const array_ref& output : outputs) {
    past.size = output.size();
    histories_[output.memory] = past;
  }
}

CLESPAN_DECL void tile_trace::blend_in(const array_ref& input, operands& step, bool may_broadcast) {
  const auto known = histories_.find(input.memory);
  if (known == histories_.end() || known->second.size != input.size()) return;
  const dims& extents = step.anchor->extents;
  if (input.extents.size() > extents.size() || contents_.find(input)) return;
  if (!may_broadcast && input.extents != extents) return;
  const history& past = known->second;
  const std::size_t skipped = extents.size() - input.extents.size();
  dims radii(extents.size());
  bool follows_cut = false;
  for (std::size_t own = skipped; own < extents.size(); ++own) {
    const std::size_t extent = input.extents[own - skipped];
    if (extent != extents[own] && extent != 1) return;
    if (extent != extents[own]) continue;
    radii[own] = past.radius;
    const std::size_t axes =
        step.spot && !step.spot->axes.empty() ? step.spot->axes[own] : SIZE_MAX;
    const bool counts =
        extent > 1 || (input.size() == 1 && past.worst.kind == reach_kind::position);
    for (std::size_t axis = 0; counts && axis < rank(); ++axis) {
      follows_cut = follows_cut || (((axes >> axis) & 1U) != 0 && extent != place_->volume[axis]);
    }
  }
  if (follows_cut) judge(past.name, past.worst, step);
  operands own{step.anchor, step.spot, past.carried};
  extend(past.name, radii, own);
  raise_to(step.reach, own.reach);
}

CLESPAN_DECL void tile_trace::judge(std::string_view name, const reach& declared,
                                    const operands& step) {
  if (declared.kind == reach_kind::kernel) {
    lose_sight(text({"kernel ", name}), "does not say how far it reads", false);
  } else if (declared.kind == reach_kind::local) {
    if (!step.aligned) note_shift(name);
  } else if (is_by_tile()) {
    const bool in_core =
        step.aligned && step.spot && overlap_of(core_, step.spot->part) == step.spot->part;
    has_unseen_ = has_unseen_ || !in_core;
  } else if (lets_out(declared.kind)) {
    lose_sight(name, "takes the pixels out of the library's sight", false);
  } else {
    refuse(name, declared);
  }
}

// Adds a step's own distances, which are along the axes of its arrays.
CLESPAN_DECL void tile_trace::extend(std::string_view name, const dims& radii, operands& step) {
  if (widest_of(radii) == 0) return;
  dims along(rank(), widest_of(radii));
  if (step.spot && step.spot->axes.size() == radii.size()) {
    const box& part = step.spot->part;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      along[axis] = 0;
      for (std::size_t own = 0; own < radii.size(); ++own) {
        if (((step.spot->axes[own] >> axis) & 1U) != 0) along[axis] = radii[own];
        if (along[axis] > 0) break;
      }
      if (along[axis] == 0 || part.extents[axis] == tile_.extents[axis]) continue;
      if (part == core_ && !is_by_tile()) {
        if (!refusal_.empty()) continue;
        refusal_ = text({name,
                         " is given only the core of a tile, so the seams would show; give it "
                         "the whole tile, and take the core of its result"});
      } else if (part.extents[axis] == 1) {
        along[axis] = 0;  // a plane, across which no filter reads
      } else if (part != core_) {
        note_shift(name);
      }
    }
  } else {
    note_shift(name);
  }
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    step.reach[axis] = add_distances(step.reach[axis], along[axis]);
  }
}

CLESPAN_DECL void tile_trace::write(std::string_view name, const array_ref& output, reach_kind kind,
                                    const operands& step) {
  if (output.size() == 0) return;
  std::optional<box> part;
  if (step.spot && kind != reach_kind::position) part = step.spot->part;
  if (const auto fixed = contents_.fixed_part(output)) {
    if (fixed != part) note_shift(name);
    part = fixed;
  }
  contents_.put(output, part, step.reach);
  output.memory->set_watch(watch_);
  if (is_shared(output)) raise_to(escaped_, step.reach);
}

CLESPAN_DECL void tile_trace::refuse(std::string_view name, const reach& declared) {
  if (!refusal_.empty()) return;
  const std::string form = has_whole_form(name) ? text({"Use ", name, " of a cle::tiled_volume"})
                                                : "It has no whole-volume form";
  refusal_ = text({name,
                   declared.kind == reach_kind::position ? " depends on where a pixel is"
                                                         : " needs the whole image",
                   ", so each tile would get an answer of its own. ", form,
                   "; or, if you want it tile by tile, pass cle::by_tile(work)"});
}

CLESPAN_DECL void tile_trace::lose_sight(std::string_view name, std::string_view why,
                                         bool is_excused) {
  has_unseen_ = true;
  if (is_excused || rules_->unseen.is_given() || !refusal_.empty()) return;
  refusal_ = text({name, " ", why,
                   ", so the halo cannot be worked out. Give how far your own code reads around a "
                   "pixel, even if that is 0: as .halo in the options, as the second argument of "
                   "map, or for a kernel with with_reach()"});
}

CLESPAN_DECL void tile_trace::note_shift(std::string_view name) {
  lose_sight(name, "uses a shifted, partial or reshaped view of the tile", has_free_views());
}

// The same indices are other pixels in each tile, unless the callable allows for its place.
CLESPAN_DECL void tile_trace::note_gaps(std::string_view name) {
  if (knows_place || has_free_views()) return;
  lose_sight(name, "uses a tile that was written only in part, at another place in each tile",
             false);
}

CLESPAN_DECL array_ref traced(const trace_rules& rules, const array_ref& pixels,
                              const tile_place& place, dims& reached,
                              function_ref<array_ref()> work) {
  tile_trace trace(rules, pixels, place, reached);
  array_ref result;
  try {
    result = work();
  } catch (...) {
    trace.verdict();  // which may be the cause
    throw;
  }
  trace.returned(result);
  reached = trace.verdict();
  return result;
}

}  // namespace clespan::detail
