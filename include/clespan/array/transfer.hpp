#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

#include <clespan/array/create.hpp>
#include <clespan/array/host_pixels.hpp>

namespace clespan {
namespace detail {

template <class A, class B>
constexpr bool same_pixels() {
  if constexpr (pixel<A> && pixel<B>) {
    return pixel_type_of<A> == pixel_type_of<B>;
  } else {
    return false;
  }
}

/// Checks host pixels against an array, and erases them. `Asked` is the destination's pixel type
/// if the caller named it, which allows a conversion.
template <direction Way, class Asked, class Array, class Host>
host_ref match_host(Host& host, const array_ref& array) {
  constexpr bool up = Way == direction::to_device;
  constexpr std::string_view name = up ? "push" : "pull";
  const auto view = as_view(host);
  using view_type = std::remove_const_t<decltype(view)>;
  using on_host = typename view_type::value_type;
  using on_device = pixel_of<Array>;
  static_assert(std::is_arithmetic_v<on_host>, "clespan: host pixels must be numbers");
  static_assert(up || !std::is_const_v<typename view_type::element_type>,
                "clespan: cannot pull into const pixels");
  static_assert(!std::is_void_v<Asked> || same_pixels<on_host, on_device>(),
                "clespan: the pixel types differ; name the destination's to convert, as in "
                "push<float>(view, array) or pull<float>(array, view)");
  static_assert(
      std::is_void_v<Asked> || same_pixels<Asked, std::conditional_t<up, on_device, on_host>>(),
      "clespan: the named pixel type must be the destination's");
  static_assert(is_shapeless<Host> || view_type::rank() == rank_of<Array>,
                "clespan: the host view and the device array differ in rank");
  if constexpr (is_shapeless<Host>) {
    require_shape(name, "the host view", dims_of(shape_of(view)), {array.size()});
  } else {
    require_shape(name, "the host view", dims_of(shape_of(view)), array.extents);
  }
  if constexpr (is_plain_block<view_type> && same_pixels<on_host, on_device>()) {
    return dense_host(view.data_handle());
  } else {
    return erase_view<Way, on_device>(view);
  }
}

template <class Asked, class Src, class Host>
host_ref prepare_pull(const Src& src, const array_ref& array, Host& host) {
  if constexpr (is_host_array<Host>) {
    static_assert(Host::rank() == Src::rank(),
                  "clespan: the host array and the device array differ in rank");
    host.resize(src.shape());
  }
  return match_host<direction::to_host, Asked, Src>(host, array);
}

void transfer_now(direction way, const host_ref& host, const array_ref& array);

template <class Host>
inline constexpr bool is_span = false;
template <class T, std::size_t Extent>
inline constexpr bool is_span<std::span<T, Extent>> = true;

/// Host pixels that will still exist after the call: not those of a temporary container.
template <class Host>
concept lasting_host_data =
    host_data<Host> && (std::is_lvalue_reference_v<Host> || mdspan_like<std::remove_cv_t<Host>> ||
                        is_span<std::remove_cv_t<Host>>);

}  // namespace detail

/// Copies host pixels into an existing array or view. The host's may be freed on return.
/// A contiguous range fits any shape with its number of pixels.
///
/// Pixel types must match, unless you name the destination's: `push<float>(view, array)` converts,
/// toward zero and saturating. Throws shape_error if the shapes differ.
template <class T = void, host_data Host, writable Dst>
void push(const Host& host, Dst&& dst) {
  const detail::array_ref& array = detail::ref_of(dst);
  detail::transfer_now(detail::direction::to_device,
                       detail::match_host<detail::direction::to_device, T, Dst>(host, array),
                       array);
}

/// Copies host pixels into a new array, converted to `T` if that is given.
template <class T = void, memory_type M = memory_type::buffer, host_data Host>
[[nodiscard]] auto push(const Host& host, const placement& where = {}) {
  auto array = create_like<T, M>(host, where);
  push<T>(host, array);
  return array;
}

/// As above, into the given kind of memory.
template <memory_type M, host_data Host>
[[nodiscard]] auto push(const Host& host, const placement& where = {}) {
  return push<void, M>(host, where);
}

/// Copies an array or view to the host, and waits for it. Pixels between those of a strided view
/// stay untouched. A host_array is resized to fit; a contiguous range must have the right size.
///
/// Pixel types must match, unless you name the destination's: `pull<float>(array, view)` converts,
/// toward zero and saturating. Throws shape_error if the shapes differ.
template <class T = void, readable Src, host_data Host>
void pull(const Src& src, Host&& host) {
  const detail::array_ref& array = detail::ref_of(src);
  detail::transfer_now(detail::direction::to_host, detail::prepare_pull<T>(src, array, host),
                       array);
}

/// Copies an array or view into a new host array, converted to `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto pull(const Src& src) {
  host_array<detail::chosen_or<T, detail::pixel_of<Src>>, Src::rank()> host;
  pull<T>(src, host);
  return host;
}

/// Starts a push on the array's stream and returns. The host's pixels must stay alive and unchanged
/// until the event has happened. Later work on the array follows the push.
template <class T = void, detail::lasting_host_data Host, writable Dst>
event push_async(Host&& host, Dst&& dst) {
  const detail::array_ref& array = detail::ref_of(dst);
  return detail::transfer_async(
      detail::direction::to_device,
      detail::match_host<detail::direction::to_device, T, Dst>(host, array), array);
}

/// Starts a pull on the array's stream and returns. The host's pixels must stay alive, and be
/// neither read nor written, until the event has happened. The array may go at once.
template <class T = void, readable Src, detail::lasting_host_data Host>
event pull_async(const Src& src, Host&& host) {
  const detail::array_ref& array = detail::ref_of(src);
  return detail::transfer_async(detail::direction::to_host,
                                detail::prepare_pull<T>(src, array, host), array);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/transfer.ipp>
#endif
