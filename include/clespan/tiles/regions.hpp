#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/array/device_array.hpp>
#include <clespan/array/host_pixels.hpp>
#include <clespan/tiles/box.hpp>

namespace clespan {

/// The dense, row-major pixels of a box, as sources fill them and sinks take them.
template <class T, std::size_t Rank>
using region_view = mdspan<T, dextents<std::size_t, Rank>>;

namespace detail {

template <class Volume>
concept shaped_volume = pixel<typename std::remove_cvref_t<Volume>::value_type> &&
                        requires(Volume& volume) { dims_of(volume.shape()); };

template <class Volume>
struct volume_traits {
  using value_type = typename view_of<Volume>::value_type;
  static constexpr std::size_t rank = view_of<Volume>::rank();
};
template <shaped_volume Volume>
struct volume_traits<Volume> {
  using value_type = typename Volume::value_type;
  static constexpr std::size_t rank =
      std::remove_cvref_t<decltype(std::declval<Volume&>().shape())>::rank();
};

template <class Volume>
using volume_pixel = typename volume_traits<std::remove_cvref_t<Volume>>::value_type;
template <class Volume>
inline constexpr std::size_t volume_rank = volume_traits<std::remove_cvref_t<Volume>>::rank;

template <class Host>
concept writable_host_data =
    host_data<Host> && !std::is_const_v<typename view_of<Host>::element_type>;

}  // namespace detail

/// A volume that is read box by box, such as a file. It has a `value_type`, a `shape()`, and
/// `read(origin, pixels)`, which fills a region_view with the box at a position.
///
/// Calls come from other threads, one at a time, unless it has `static constexpr bool concurrent =
/// true`. If it can only decode whole blocks, `block_shape()` may give their shape. With `static
/// constexpr bool unchanging = true`, a tiled_volume keeps its pixels between operations.
template <class Source>
concept region_source =
    detail::shaped_volume<Source> &&
    requires(Source& source, const position<detail::volume_rank<Source>>& origin,
             const region_view<detail::volume_pixel<Source>, detail::volume_rank<Source>>& pixels) {
      source.read(origin, pixels);
    };

/// A volume that is written box by box. It is like a region_source, with `write(origin, pixels)`
/// and `commit()`. Each pixel is written once, in any order of boxes. commit() follows the last
/// write, and is not called after an error or a cancellation. If it has an `is_shared()` that is
/// true, every process of a group writes its own pixels to it, and all call commit().
template <class Sink>
concept region_sink =
    detail::shaped_volume<Sink> &&
    requires(
        Sink& sink, const position<detail::volume_rank<Sink>>& origin,
        const region_view<const detail::volume_pixel<Sink>, detail::volume_rank<Sink>>& pixels) {
      sink.write(origin, pixels);
      sink.commit();
    };

/// What tiles are taken from: a region_source, or any host pixels.
template <class Source>
concept tile_source = region_source<Source> || host_data<Source>;

/// What tiles are written to: a region_sink, or any host pixels that are not const.
template <class Sink>
concept tile_sink = region_sink<Sink> || detail::writable_host_data<Sink>;

namespace detail {

/// The host memory behind a volume, as far as that can be known.
struct host_extent {
  std::uintptr_t first = 0;  // the pixel at index 0, or the source or sink itself
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  std::vector<std::ptrdiff_t> steps;  // in bytes; empty unless it is strided memory
  bool is_only_handle = false;        // an accessor hides where the pixels are
};

/// A source or sink without its static types. It refers to the original.
struct volume_ref {
  pixel_type type = pixel_type::float32;
  dims extents;
  dims block;  // what it moves at the least; empty if it has no preference
  bool concurrent = false;
  bool shared = false;         // each process of a group writes its own pixels
  bool repeats = false;        // several indices of a sink lead to one pixel
  std::byte* dense = nullptr;  // the pixels, if they lie in row-major order
  host_extent memory;
  /// Reads a box into dense pixels, or writes it from them. A source without this is not on the
  /// host, and its tiles come unfilled and without memory.
  std::function<void(const box&, void* pixels)> move;
  std::function<void()> commit;

  [[nodiscard]] std::size_t pixel_bytes() const { return facts(type).bytes; }
};

template <direction Way, std::size_t PixelBytes>
void attach_host(volume_ref& volume, host_ref host) {
  volume.concurrent = !host.one_thread;
  volume.dense = host.dense;
  volume.move = [host = std::move(host), extents = volume.extents](const box& part, void* pixels) {
    if (part.size() == 0) return;
    const box_runs runs(extents, part);
    const auto move_runs = [&runs, &host, dense = host.dense, pixels](auto length) {
      auto* packed = static_cast<std::byte*>(pixels);
      runs.for_each([&](std::size_t first) {
        if (dense == nullptr) {
          host.move(first, length, packed);
        } else if constexpr (Way == direction::to_device) {
          std::memcpy(packed, dense + (first * PixelBytes), length * PixelBytes);
        } else {
          std::memcpy(dense + (first * PixelBytes), packed, length * PixelBytes);
        }
        packed += length * PixelBytes;
      });
    };
    // A slice across the last axis: without a call for each pixel, their cache misses overlap.
    if (runs.length() == 1) {
      move_runs(std::integral_constant<std::size_t, 1>());
    } else {
      move_runs(runs.length());
    }
  };
}

template <class View>
host_extent host_extent_of(const View& view) {
  constexpr auto pixel_bytes = static_cast<std::ptrdiff_t>(sizeof(typename View::value_type));
  host_extent memory;
  if constexpr (has_plain_accessor<View>) {
    const auto address = [&](std::ptrdiff_t offset) {
      return reinterpret_cast<std::uintptr_t>(view.data_handle() + offset);
    };
    const auto first = static_cast<std::ptrdiff_t>(offset_in(view, {}));
    std::ptrdiff_t lowest = 0;
    std::ptrdiff_t highest = 0;
    if constexpr (View::is_always_strided()) {
      lowest = highest = first;
      for (std::size_t axis = 0; axis < View::rank(); ++axis) {
        const std::ptrdiff_t step = step_along(view, axis);
        (step < 0 ? lowest : highest) += step * static_cast<std::ptrdiff_t>(view.extent(axis) - 1);
        memory.steps.push_back(step * pixel_bytes);
      }
    } else {
      highest = static_cast<std::ptrdiff_t>(view.mapping().required_span_size()) - 1;
    }
    memory.first = address(first);
    memory.begin = address(lowest);
    memory.end = address(highest + 1);
  } else if constexpr (std::is_pointer_v<typename View::data_handle_type>) {
    memory.first = memory.begin = reinterpret_cast<std::uintptr_t>(view.data_handle());
    memory.end = memory.begin + (memory.begin == 0 ? 0 : 1);
    memory.is_only_handle = true;
  }
  return memory;
}

template <direction Way, class Volume>
volume_ref erase_volume(Volume& original) {
  constexpr bool reading = Way == direction::to_device;
  constexpr std::size_t rank = volume_rank<Volume>;
  using value = volume_pixel<Volume>;
  static_assert(pixel<value>, "clespan: pixels are 8- to 64-bit integers, float or double");
  volume_ref volume;
  volume.type = pixel_type_of<value>;
  if constexpr (reading ? region_source<Volume> : region_sink<Volume>) {
    volume.extents = dims_of(original.shape());
    volume.memory.first = volume.memory.begin = reinterpret_cast<std::uintptr_t>(&original);
    volume.memory.end = volume.memory.begin + 1;
    if constexpr (requires { Volume::concurrent; }) volume.concurrent = Volume::concurrent;
    if constexpr (requires { original.is_shared(); }) volume.shared = original.is_shared();
    if constexpr (requires { original.block_shape(); }) {
      volume.block = dims_of<rank>(original.block_shape());
    }
    volume.move = [&original](const box& part, void* pixels) {
      using element = std::conditional_t<reading, value, const value>;
      const region_view<element, rank> view(static_cast<element*>(pixels),
                                            shape_from<rank>(part.extents).extents());
      if constexpr (reading) {
        original.read(shape_from<rank>(part.origin), view);
      } else {
        original.write(shape_from<rank>(part.origin), view);
      }
    };
    if constexpr (!reading) volume.commit = [&original] { original.commit(); };
  } else {
    const auto view = as_view(original);
    static_assert(view_of<Volume>::rank() == rank,
                  "clespan: a source needs read(), and a sink write() and commit()");
    volume.extents = dims_of(shape_of(view));
    if (shape_of(view).size() == 0) return volume;
    volume.memory = host_extent_of(view);
    volume.repeats = !reading && repeats_pixels(view);
    if (!volume.repeats) attach_host<Way, sizeof(value)>(volume, erase_view<Way, value>(view));
  }
  return volume;
}

template <tile_source Source>
volume_ref source_of(Source& source) {
  return erase_volume<direction::to_device>(source);
}

template <tile_sink Sink>
volume_ref sink_of(Sink& sink) {
  return erase_volume<direction::to_host>(sink);
}

}  // namespace detail
}  // namespace clespan
