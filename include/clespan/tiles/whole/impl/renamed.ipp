#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/tiles/whole/renamed.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_state renamed(std::string_view name, const volume_state& labels,
                                  pixel_type type,
                                  std::function<std::uint32_t(std::uint32_t)> new_id) {
  const auto rename = [name, type, new_id = std::move(new_id)](const array_ref& pixels,
                                                               const tile_place&) {
    const operation op(name, pixels);
    const label_index index(op, pixels);
    std::vector<std::uint32_t> ids = download<std::uint32_t>(op.line(), index.ids());
    for (std::uint32_t& id : ids) id = new_id(id);
    array_ref result = op.temporary(type, pixels.extents);
    index.paint(upload(op.line(), ids, name), result);
    return result;
  };
  return with_step(labels, type, {}, step_of(rename));
}

}  // namespace clespan::detail
