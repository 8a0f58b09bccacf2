#pragma once

#include <cstdint>

#include <clespan/ops/label/removal.hpp>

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

/// Throws argument_error for NaN, or bounds in the wrong order.
CLESPAN_DECL term is_within(const operation& op, const term& values, const scalar& least,
                            const scalar& greatest) {
  const bool is_range = least.real <= greatest.real;
  if (!is_range) {
    fail<argument_error>({op.name(), ": the bounds ", least.real, " and ", greatest.real,
                          " must be numbers, the lower one first"});
  }
  return values >= least && values <= greatest;
}

CLESPAN_DECL void size_filter::operator()(const operation& op, const label_index& index,
                                          const array_ref& dst) const {
  keep_objects(op, index, is_within(op, index.areas(), least, greatest), options.ids, dst);
}

CLESPAN_DECL void edge_filter::operator()(const operation& op, const label_index& index,
                                          const array_ref& dst) const {
  keep_objects(op, index, term(index.at_ends(axes)) == 0, ids, dst);
}

CLESPAN_DECL void value_filter::operator()(const operation& op, const label_index& index,
                                           const array_ref& dst) const {
  if (by_id.size() <= index.highest()) {
    fail<shape_error>({op.name(), ": ", argument_name, " has ", by_id.size(),
                       " entries, but needs one for each id from 0 to ", index.highest()});
  }
  const term values =
      formula(by_id.type, "a[b]", {table_term(op.input(argument_name, by_id)), index.ids()});
  keep_objects(op, index, is_within(op, values, least, greatest) == keeps_within, options.ids, dst);
}

}  // namespace clespan::detail
