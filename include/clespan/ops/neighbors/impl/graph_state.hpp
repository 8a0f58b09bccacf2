#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/neighbors/contact.hpp>
#include <clespan/ops/neighbors/impl/lists.hpp>

namespace clespan::detail {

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

  graph_state(device_graph graph, const pixel_size& pixel, bool is_directed);

  [[nodiscard]] const device_graph& on_device() const { return graph_; }
  [[nodiscard]] const pixel_size& pixel() const { return pixel_; }
  [[nodiscard]] bool is_directed() const { return is_directed_; }

  [[nodiscard]] const host_objects& objects() const;

  [[nodiscard]] const host_links& links() const;

  /// The contact at one place of `faces` or `background_faces`.
  [[nodiscard]] contact_size contact(const std::vector<std::uint64_t>& faces,
                                     std::size_t place) const;

 private:
  static std::vector<std::uint64_t> words(const array_ref& array);

  device_graph graph_;
  pixel_size pixel_;
  std::array<double, 3> face_areas_{};  // across x, y and z
  bool is_directed_;
  mutable std::mutex mutex_;
  mutable bool has_objects_ = false;
  mutable bool has_links_ = false;
  mutable host_objects objects_;
  mutable host_links links_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/graph_state.ipp>
#endif
