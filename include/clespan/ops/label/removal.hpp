#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include <clespan/ops/label/index.hpp>
#include <clespan/ops/reduce/range.hpp>

namespace clespan {

/// What becomes of the ids of the objects that an operation leaves.
enum class label_ids : std::uint8_t {
  renumber,  ///< They become 1 to n, in their old order.
  keep       ///< They stay, so that earlier tables still apply.
};

/// The choices of the operations that remove objects.
struct removal_options {
  label_ids ids = label_ids::renumber;
};

/// The choices of remove_labels_on_edges().
template <std::size_t Rank>
struct edge_removal_options {
  per_axis<bool, Rank> axes = true;  ///< Whose ends count: `{false, true, true}` leaves z out.
  label_ids ids = label_ids::renumber;
};

namespace detail {

/// Writes the objects for which `stays`, a vector by rank, is not 0.
CLESPAN_HOST_CONTROL inline void keep_objects(const operation& op, const label_index& index,
                                              const term& stays, label_ids ids,
                                              const array_ref& dst) {
  const array_ref flags =
      stored(op, formula(pixel_type::uint32, "a != 0 && b != 0", {stays, index_term()}));
  if (ids == label_ids::keep) {
    const term kept = formula(pixel_type::uint32, "a != 0 ? b : 0", {flags, index.ids()});
    if (index.highest() > most_labels(dst.type)) {
      require_label_fits(op, range_of<std::uint32_t>(op, kept).greatest, dst.type);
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
CLESPAN_HOST_CONTROL inline term is_within(const operation& op, const term& values,
                                           const scalar& least, const scalar& greatest) {
  const bool is_range = least.real <= greatest.real;
  if (!is_range) {
    fail<argument_error>({op.name(), ": the bounds ", least.real, " and ", greatest.real,
                          " must be numbers, the lower one first"});
  }
  return values >= least && values <= greatest;
}

inline constexpr double any_size = std::numeric_limits<double>::infinity();

struct size_filter {
  double least;
  double greatest;
  removal_options options;

  CLESPAN_HOST_CONTROL void operator()(const operation& op, const label_index& index,
                                       const array_ref& dst) const {
    keep_objects(op, index, is_within(op, index.areas(), least, greatest), options.ids, dst);
  }
};

struct edge_filter {
  template <std::size_t Rank>
  explicit edge_filter(const edge_removal_options<Rank>& options)
      : axes(options.axes.values()), ids(options.ids) {}

  std::span<const bool> axes;
  label_ids ids;

  CLESPAN_HOST_CONTROL void operator()(const operation& op, const label_index& index,
                                       const array_ref& dst) const {
    keep_objects(op, index, term(index.at_ends(axes)) == 0, ids, dst);
  }
};

/// Decides by each object's entry in a vector that is indexed by id.
struct value_filter {
  std::string_view argument_name;
  array_ref by_id;
  scalar least;
  scalar greatest;
  bool keeps_within;
  removal_options options;

  CLESPAN_HOST_CONTROL void operator()(const operation& op, const label_index& index,
                                       const array_ref& dst) const {
    if (by_id.size() <= index.highest()) {
      fail<shape_error>({op.name(), ": ", argument_name, " has ", by_id.size(),
                         " entries, but needs one for each id from 0 to ", index.highest()});
    }
    const term values =
        formula(by_id.type, "a[b]", {table_term(op.input(argument_name, by_id)), index.ids()});
    keep_objects(op, index, is_within(op, values, least, greatest) == keeps_within, options.ids,
                 dst);
  }
};

template <class Vector>
array_ref vector_by_id(const Vector& values) {
  static_assert(
      Vector::rank() == 1,
      "clespan: give a vector with an entry for each id, such as read_map_values() makes");
  return ref_of(values);
}

}  // namespace detail
}  // namespace clespan
