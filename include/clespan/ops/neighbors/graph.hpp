#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <clespan/array/device_array.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/ops/neighbors/contact.hpp>

namespace clespan {

/// The choices of the operations that only need to know the size of a pixel.
struct neighbor_options {
  voxel_spacing spacing{};  ///< The unit of distances and contact areas.
};

/// One neighbour of an object.
struct neighbor {
  std::uint64_t label = 0;  ///< The neighbour's id.
  std::size_t index = 0;    ///< Its place in neighbor_graph::labels().
  contact_size contact{};   ///< How much it touches the object.

  /// Whether all members are equal.
  friend bool operator==(const neighbor&, const neighbor&) = default;
};

/// An object and one of its neighbours.
struct neighbor_edge {
  std::uint64_t label = 0;           ///< The object's id.
  std::uint64_t neighbor_label = 0;  ///< The neighbour's id.
  contact_size contact{};            ///< How much they touch.

  /// Whether all members are equal.
  friend bool operator==(const neighbor_edge&, const neighbor_edge&) = default;
};

namespace detail {

class graph_state;
}  // namespace detail

/// The objects of a label image in order of id, as the rows of labels_statistics(), and the
/// neighbours of each. The background is neither. touching_neighbors(), proximal_neighbors() and
/// nearest_neighbors() make one.
///
/// It lives on the device and never changes; copies share it, and threads may too. What the host
/// asks for is fetched once.
class neighbor_graph {
 public:
  /// Shares the graph. There is no moving, so none is ever left without its objects.
  neighbor_graph(const neighbor_graph&) = default;
  /// Shares the graph.
  neighbor_graph& operator=(const neighbor_graph&) = default;
  ~neighbor_graph() = default;

  /// The number of objects.
  [[nodiscard]] std::size_t size() const;
  /// Whether there are no objects.
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Whether an object's neighbour need not have it as a neighbour, as with nearest_neighbors().
  [[nodiscard]] bool is_directed() const;
  /// The length of edges().
  [[nodiscard]] std::size_t edge_count() const;

  /// The ids of the objects, ascending.
  [[nodiscard]] const std::vector<std::uint64_t>& labels() const&;
  /// A copy, which outlives a temporary graph.
  [[nodiscard]] std::vector<std::uint64_t> labels() const&& { return labels(); }
  /// The number of neighbours of each object, in the order of labels().
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const&;
  /// A copy, which outlives a temporary graph.
  [[nodiscard]] std::vector<std::uint64_t> counts() const&& { return counts(); }

  /// Whether an object has this id.
  [[nodiscard]] bool contains(whole<std::uint64_t> label) const;

  /// The place of an id in labels(). Throws argument_error if no object has it.
  [[nodiscard]] std::size_t index_of(whole<std::uint64_t> label) const;

  /// The neighbours of an object, in order of id. Throws argument_error if no object has the id.
  [[nodiscard]] std::vector<neighbor> neighbors(whole<std::uint64_t> label) const;

  /// How much an object touches the background; the edge of the image does not count. Throws
  /// argument_error if no object has the id.
  [[nodiscard]] contact_size background_contact(whole<std::uint64_t> label) const;

  /// All pairs, in order of their ids. Unless the graph is directed, each appears once, with the
  /// lesser id first.
  [[nodiscard]] std::vector<neighbor_edge> edges() const;

 private:
  friend struct detail::access;

  explicit neighbor_graph(const std::shared_ptr<const detail::graph_state>& state)
      : state_(state) {}

  std::shared_ptr<const detail::graph_state> state_;
};

namespace detail {
/// The ids on the device, which stand for a graph among the inputs of an operation.
device_view<const std::uint32_t, 1> array_of(const neighbor_graph& graph);
}  // namespace detail

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/graph.ipp>
#endif
