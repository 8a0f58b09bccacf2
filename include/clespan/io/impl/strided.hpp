#pragma once

// Pixels in any order of axes, and of bytes.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// The bytes from a pixel to the next along each axis of a row-major array.
inline dims dense_steps(const dims& extents, std::size_t pixel_bytes) {
  dims steps = dense_strides(extents);
  for (std::size_t& step : steps) step *= pixel_bytes;
  return steps;
}

/// How far the first pixel of `part` lies from that of `whole`.
inline std::size_t offset_within(const box& whole, const box& part, const dims& steps) {
  std::size_t offset = 0;
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    offset += (part.origin[axis] - whole.origin[axis]) * steps[axis];
  }
  return offset;
}

/// Whether two lists of steps put the pixels of a box in the same places.
inline bool lie_alike(const dims& extents, const dims& a, const dims& b) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] > 1 && a[axis] != b[axis]) return false;
  }
  return true;
}

/// Where the pixels of a box go.
struct strided_pixels {
  std::byte* first;
  dims steps;  // in bytes

  /// Those of a part of the box.
  [[nodiscard]] strided_pixels at(const box& outer, const box& inner) const {
    return {first + offset_within(outer, inner, steps), steps};
  }
};

/// Calls `visit` with a pixel's size as a constant.
template <class Visit>
void with_constant_size(std::size_t pixel_bytes, const Visit& visit) {
  if (pixel_bytes == 1) visit(std::integral_constant<std::size_t, 1>());
  if (pixel_bytes == 2) visit(std::integral_constant<std::size_t, 2>());
  if (pixel_bytes == 4) visit(std::integral_constant<std::size_t, 4>());
  if (pixel_bytes == 8) visit(std::integral_constant<std::size_t, 8>());
}

inline void copy_line(const std::byte* from, std::size_t from_step, std::byte* to,
                      std::size_t to_step, std::size_t count, std::size_t pixel_bytes) {
  if (from_step == pixel_bytes && to_step == pixel_bytes) {
    std::memcpy(to, from, count * pixel_bytes);
    return;
  }
  with_constant_size(pixel_bytes, [=](auto size) {
    for (std::size_t index = 0; index < count; ++index) {
      std::memcpy(to + (index * to_step), from + (index * from_step), size);
    }
  });
}

/// Copies a box that has pixels. Steps of 0 repeat a pixel.
inline void copy_strided(const void* from, const dims& from_steps, const strided_pixels& to,
                         dims extents, std::size_t pixel_bytes) {
  std::size_t inner = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] > 1 && (extents[inner] == 1 || to.steps[axis] < to.steps[inner]))
      inner = axis;
  }
  const std::size_t count = std::exchange(extents[inner], 1);
  dims index(extents.size());
  std::size_t read = 0;
  std::size_t written = 0;
  for (std::size_t lines = dense_bytes(extents, 1); lines > 0; --lines) {
    copy_line(static_cast<const std::byte*>(from) + read, from_steps[inner], to.first + written,
              to.steps[inner], count, pixel_bytes);
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      read += from_steps[axis];
      written += to.steps[axis];
      if (++index[axis] < extents[axis]) break;
      index[axis] = 0;
      read -= extents[axis] * from_steps[axis];
      written -= extents[axis] * to.steps[axis];
    }
  }
}

/// From the host's byte order to `order`, or back.
inline void reorder_bytes(void* pixels, std::size_t count, std::size_t pixel_bytes,
                          std::endian order) {
  if (order == std::endian::native) return;
  with_constant_size(pixel_bytes, [=](auto size) {
    auto* pixel = static_cast<std::byte*>(pixels);
    for (std::size_t index = 0; index < count; ++index, pixel += size) {
      std::reverse(pixel, pixel + size);
    }
  });
}

/// The numbers of a binary header. Those past its end are 0.
struct binary_fields {
  std::string bytes;
  std::endian order = std::endian::little;

  template <class T>
  [[nodiscard]] T get(std::size_t offset, std::size_t index = 0) const {
    T value{};
    offset += index * sizeof value;
    if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
    reorder_bytes(&value, 1, sizeof value, order);
    return value;
  }

  template <class T, class Value>
  void put(std::size_t offset, Value given, std::size_t index = 0) {
    auto value = static_cast<T>(given);
    reorder_bytes(&value, 1, sizeof value, order);
    put_text(offset + (index * sizeof value),
             {reinterpret_cast<const char*>(&value), sizeof value});
  }

  void put_text(std::size_t offset, std::string_view letters) {
    bytes.replace(offset, letters.size(), letters);
  }

  [[nodiscard]] std::string_view text_at(std::size_t offset, std::size_t count) const {
    const std::string_view all =
        std::string_view(bytes).substr((std::min)(offset, bytes.size()), count);
    return all.substr(0, all.find('\0'));
  }
};

}  // namespace clespan::detail
