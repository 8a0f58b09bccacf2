#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/label/impl/numbered_removal.hpp>
#include <clespan/ops/label/remove.hpp>

namespace clespan::detail {

/// Writes the objects for which `stays`, a vector by rank, is not 0.
CLESPAN_DECL void keep_objects(const operation& op, const label_index& index, const term& stays,
                               label_ids ids, const array_ref& dst) {
  const array_ref flags =
      stored(op, formula(pixel_type::uint32, "a != 0 && b != 0", {stays, index_term()}));
  if (ids == label_ids::keep) {
    const term kept = formula(pixel_type::uint32, "a != 0 ? b : 0", {flags, index.ids()});
    if (index.highest() > most_labels(dst.type)) {
      require_label_fits(op, range_of(op, kept).greatest.as<std::uint32_t>(), dst.type);
    }
    index.paint(kept, dst);
    return;
  }
  const prefix_sums sums(op, flags);
  if (index.count() > most_labels(dst.type)) require_label_fits(op, sums.total(), dst.type);
  const array_ref numbers = op.temporary(pixel_type::uint32, flags.extents);
  sums.write_numbers(numbers);
  index.paint(numbers, dst);
}

CLESPAN_DECL void require_bounds(std::string_view name, double least, double greatest) {
  const bool is_range = least <= greatest;
  if (!is_range) {
    fail<argument_error>(
        {name, ": the bounds ", least, " and ", greatest, " must be numbers, the lower one first"});
  }
}

/// By rank, each object's entry in a vector that is indexed by id. Declares the reach of a removal
/// that goes by it.
CLESPAN_DECL term entries_by_rank(call& call, const label_index& index, std::string_view name,
                                  const term& by_id, label_ids ids) {
  if (ids == label_ids::keep) call.reaches(0);
  const array_ref entries = call.input(name, by_id);
  if (entries.size() <= index.highest()) {
    fail<shape_error>({call.op.name(), ": ", name, " has ", entries.size(),
                       " entries, but needs one for each id from 0 to ", index.highest()});
  }
  return formula(entries.type, "a[b]", {table_term(entries), index.ids()});
}

CLESPAN_DECL void keep_sizes(call& call, double least, double greatest, label_ids ids) {
  call.needs_whole_image();
  require_bounds(call.op.name(), least, greatest);
  const auto add_areas = [](const label_index& index, const array_ref& counts) {
    index.add_areas(counts);
  };
  if (try_keeping_numbered(call, add_areas, least, greatest, ids)) return;
  call.for_each_frame([&](const array_ref& labels, const array_ref& dst) {
    const label_index index(call.op, labels);
    const term areas = index.areas();
    keep_objects(call.op, index, areas >= least && areas <= greatest, ids, dst);
  });
}

CLESPAN_DECL void remove_labels_on_edges(call& call, std::span<const bool> axes, label_ids ids) {
  call.needs_whole_image();
  const auto flag_ends = [&](const label_index& index, const array_ref& flags) {
    index.flag_ends(axes, flags);
  };
  if (try_keeping_numbered(call, flag_ends, 0, 0, ids)) return;
  call.for_each_frame([&](const array_ref& labels, const array_ref& dst) {
    const label_index index(call.op, labels);
    keep_objects(call.op, index, term(index.at_ends(axes.last(labels.extents.size()))) == 0, ids,
                 dst);
  });
}

CLESPAN_DECL void remove_labels(call& call, const term& list, label_ids ids) {
  const array_ref& dst = call.dst();
  const label_index index(call.op, call.src());
  keep_objects(call.op, index, entries_by_rank(call, index, "list", list, ids) == 0, ids, dst);
}

CLESPAN_DECL void keep_values(call& call, const term& values, const scalar& least,
                              const scalar& greatest, bool within, label_ids ids) {
  require_bounds(call.op.name(), least.real, greatest.real);
  const array_ref& dst = call.dst();
  const label_index index(call.op, call.src());
  const term own = entries_by_rank(call, index, "values", values, ids);
  keep_objects(call.op, index, (own >= least && own <= greatest) == within, ids, dst);
}

}  // namespace clespan::detail
