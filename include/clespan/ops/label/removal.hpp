#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/range.hpp>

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

inline constexpr double any_size = std::numeric_limits<double>::infinity();

struct size_filter {
  double least;
  double greatest;
  removal_options options;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

struct edge_filter {
  template <std::size_t Rank>
  explicit edge_filter(const edge_removal_options<Rank>& options)
      : axes(options.axes.values()), ids(options.ids) {}

  std::span<const bool> axes;
  label_ids ids;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

/// Decides by each object's entry in a vector that is indexed by id.
struct value_filter {
  std::string_view argument_name;
  array_ref by_id;
  scalar least;
  scalar greatest;
  bool keeps_within;
  removal_options options;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/removal.ipp>
#endif
