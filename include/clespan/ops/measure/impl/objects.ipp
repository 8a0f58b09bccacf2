#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/impl/object_table.hpp>
#include <clespan/ops/measure/objects.hpp>

namespace clespan::detail {

CLESPAN_DECL table measure_objects(std::string_view name, const term& labels,
                                   const std::vector<channel>& channels,
                                   const std::vector<property>& properties,
                                   const measure_options& options) {
  const dims& extents = labels.extents();
  require_measurable(name, {extents.begin() + (labels.node().has_frames ? 1 : 0), extents.end()},
                     channels.size(), properties, options);
  table out;
  const auto measure = [&](call& user) {
    user.needs_whole_image();
    std::vector<array_ref> images;
    std::vector<std::string> names;
    for (const channel& each : channels) {
      names.push_back(access::state(each).first);
      images.push_back(user.input_like_src("a channel", access::state(each).second));
    }
    for (std::size_t frame = 0; frame < user.frames(); ++frame) {
      std::vector<array_ref> own = images;
      for (array_ref& image : own) image = user.frame_of(image, frame);
      const objects_in_array objects(user.op, user.frame_of(user.src(), frame), own,
                                     options.spacing);
      table rows = table_of(objects, names, properties, options);
      if (user.has_frames()) rows.tag("frame", static_cast<double>(frame));
      frame == 0 ? out = std::move(rows) : out.append(rows);
    }
  };
  run_body(name, {&labels}, nullptr, labels.type(), function_ref<void(call&)>(measure));
  return out;
}

}  // namespace clespan::detail
