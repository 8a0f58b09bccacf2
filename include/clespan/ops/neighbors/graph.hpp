#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/ops/neighbors/lists.hpp>

namespace clespan {

/// The choices of the operations that only need to know the size of a pixel.
struct neighbor_options {
  voxel_spacing spacing{};  ///< The unit of distances and contact areas.
};

/// How much two objects touch. Both are 0 in a graph that was made from distances.
struct contact_size {
  std::uint64_t faces = 0;  ///< The pairs of pixels that share a face.
  double area = 0;          ///< Their area in the units of the spacing; in a plane, their length.

  /// Whether all members are equal.
  friend bool operator==(const contact_size&, const contact_size&) = default;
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

/// Neighbours by rank, as in label_index.
struct device_graph {
  key_lists neighbors{};
  array_ref ids{};
  array_ref faces{};             // across x, y and z for each key; none in a graph of distances
  array_ref background_faces{};  // likewise for each rank
};

/// A graph, and the copies on the host that are made when they are first needed.
class graph_state {
 public:
  struct host_objects {
    std::vector<std::uint64_t> ids;
    std::vector<std::uint64_t> counts;
    std::vector<cl_uint> offsets;  // by rank
  };

  struct host_links {
    std::vector<std::uint64_t> ranks;
    std::vector<std::uint64_t> faces;
    std::vector<std::uint64_t> background_faces;
  };

  graph_state(device_graph graph, const std::array<double, 3>& steps, std::size_t axes,
              bool is_directed);

  [[nodiscard]] const device_graph& on_device() const { return graph_; }
  /// The result of checked_spacing().
  [[nodiscard]] const std::array<double, 3>& steps() const { return steps_; }
  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] bool is_directed() const { return is_directed_; }

  [[nodiscard]] const host_objects& objects() const;

  [[nodiscard]] const host_links& links() const;

  /// The contact at one place of `faces` or `background_faces`.
  [[nodiscard]] contact_size contact(const std::vector<std::uint64_t>& faces,
                                     std::size_t place) const;

 private:
  static std::vector<std::uint64_t> words(const array_ref& array);

  device_graph graph_;
  std::array<double, 3> steps_;
  std::array<double, 3> face_areas_{};  // across x, y and z
  std::size_t axes_;
  bool is_directed_;
  mutable std::mutex mutex_;
  mutable bool has_objects_ = false;
  mutable bool has_links_ = false;
  mutable host_objects objects_;
  mutable host_links links_;
};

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
  [[nodiscard]] std::size_t size() const { return state_->on_device().neighbors.rows - 1; }
  /// Whether there are no objects.
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Whether an object's neighbour need not have it as a neighbour, as with nearest_neighbors().
  [[nodiscard]] bool is_directed() const { return state_->is_directed(); }
  /// The length of edges().
  [[nodiscard]] std::size_t edge_count() const {
    return state_->on_device().neighbors.keys.size() / (is_directed() ? 1 : 2);
  }

  /// The ids of the objects, ascending.
  [[nodiscard]] const std::vector<std::uint64_t>& labels() const& { return state_->objects().ids; }
  /// A copy, which outlives a temporary graph.
  [[nodiscard]] std::vector<std::uint64_t> labels() const&& { return labels(); }
  /// The number of neighbours of each object, in the order of labels().
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const& {
    return state_->objects().counts;
  }
  /// A copy, which outlives a temporary graph.
  [[nodiscard]] std::vector<std::uint64_t> counts() const&& { return counts(); }

  /// Whether an object has this id.
  [[nodiscard]] bool contains(std::uint64_t label) const {
    return std::binary_search(labels().begin(), labels().end(), label);
  }

  /// The place of an id in labels(). Throws argument_error if no object has it.
  [[nodiscard]] std::size_t index_of(std::uint64_t label) const;

  /// The neighbours of an object, in order of id. Throws argument_error if no object has the id.
  [[nodiscard]] std::vector<neighbor> neighbors(std::uint64_t label) const;

  /// How much an object touches the background; the edge of the image does not count. Throws
  /// argument_error if no object has the id.
  [[nodiscard]] contact_size background_contact(std::uint64_t label) const {
    return state_->contact(state_->links().background_faces, index_of(label) + 1);
  }

  /// All pairs, in order of their ids. Unless the graph is directed, each appears once, with the
  /// lesser id first.
  [[nodiscard]] std::vector<neighbor_edge> edges() const;

 private:
  friend struct detail::access;

  neighbor_graph(detail::device_graph graph, const std::array<double, 3>& steps, std::size_t axes,
                 bool is_directed)
      : state_(new detail::graph_state(std::move(graph), steps, axes, is_directed)) {}

  std::shared_ptr<detail::graph_state> state_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/graph.ipp>
#endif
