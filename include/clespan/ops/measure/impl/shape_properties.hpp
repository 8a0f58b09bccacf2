#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <clespan/ops/measure/impl/hulls.hpp>
#include <clespan/ops/measure/impl/object_columns.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan::detail {

/// The properties that need no intensity. Each pass over the pixels is made at most once.
class shape_properties {
 public:
  shape_properties(const object_source& objects, table& out, std::span<const property> all_wanted)
      : objects_(&objects), columns_{objects, out}, all_wanted_(all_wanted) {}

  void add(property which);

 private:
  [[nodiscard]] bool wants(property which) const { return is_among(which, all_wanted_); }

  const object_values& pixels();
  const label_statistics<3>& box_of(std::size_t object);
  const std::vector<extended_label_statistics<3>>& moments();
  const object_outlines& outlines();
  const object_hulls& hulls();
  double size_of(std::size_t object) { return pixels()[object] * objects_->pixel.volume(); }

  void add_axes(property which);
  void add_hu_moments();

  const object_source* objects_;
  object_columns columns_;
  std::span<const property> all_wanted_;
  std::optional<object_values> pixels_;
  std::optional<std::vector<label_statistics<3>>> boxes_;
  std::optional<std::vector<extended_label_statistics<3>>> moments_;
  std::optional<object_outlines> outlines_;
  std::optional<object_hulls> hulls_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/shape_properties.ipp>
#endif
