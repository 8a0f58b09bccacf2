#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include <clespan/io/impl/conversion.hpp>
#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

template <class To, class From>
void convert_exactly(const image_plan& plan, std::string_view format, const From* from, To* to,
                     std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    const From value = from[index];
    to[index] = convert_pixel<To>(value);
    if (holds_value<From>(to[index]) && convert_pixel<From>(to[index]) == value) continue;
    // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself
    if (std::is_floating_point_v<To> && value != value) continue;
    plan.refuse<argument_error>({format, " has no ", name_of(plan.type), " pixels, and the value ",
                                 value, " does not fit its ", name_of(pixel_type_of<To>)});
  }
}

/// For a format that lacks the volume's pixel type: its values as uint16 or float, which must hold
/// them exactly. It refers to its arguments.
inline volume_ref retyped(const image_plan& plan, const volume_ref& volume, pixel_type type,
                          std::string_view format) {
  if (volume.type == type) return volume;
  volume_ref changed = volume;
  changed.type = type;
  changed.dense = nullptr;
  changed.move = [&plan, &volume, type, format, buffers = std::make_shared<spares<work_buffer>>()](
                     const box& part, void* pixels) {
    buffers->lend([&](work_buffer& buffer) {
      void* given = buffer.room_for(part.size() * volume.pixel_bytes());
      volume.move(part, given);
      visit_pixel_type(volume.type, [&](auto zero) {
        const auto* from = static_cast<const decltype(zero)*>(given);
        if (type == pixel_type::uint16) {
          convert_exactly(plan, format, from, static_cast<std::uint16_t*>(pixels), part.size());
        } else {
          convert_exactly(plan, format, from, static_cast<float*>(pixels), part.size());
        }
      });
    });
  };
  return changed;
}

}  // namespace clespan::detail
