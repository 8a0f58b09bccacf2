#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include <clespan/base/host_array.hpp>
#include <clespan/base/mdspan.hpp>
#include <clespan/base/shape.hpp>

namespace clespan {
namespace detail {

template <class View>
concept mdspan_like = requires(const View& view) {
  typename View::value_type;
  typename View::index_type;
  { View::rank() } -> std::convertible_to<std::size_t>;
  view.extent(0);
  view.mapping();
  view.accessor();
  view.data_handle();
};

template <class Range>
concept flat_range = requires(Range& range) {
  { std::begin(range) } -> std::contiguous_iterator;
  std::data(range);
  std::size(range);
};

template <class Host>
inline constexpr bool is_host_array = false;
template <class T, std::size_t Rank>
inline constexpr bool is_host_array<host_array<T, Rank>> = true;

/// Whether a list of pixels has no shape of its own, and so fits any array of its size.
template <class Host>
inline constexpr bool is_shapeless =
    !mdspan_like<std::remove_cvref_t<Host>> && !is_host_array<std::remove_cvref_t<Host>>;

}  // namespace detail

/// Pixels on the host: any mdspan (standard, Kokkos or `cuda::std`), a host_array, or a contiguous
/// range such as `std::vector`.
template <class Host>
concept host_data = detail::mdspan_like<std::remove_cvref_t<Host>> ||
                    detail::flat_range<std::remove_reference_t<Host>>;

namespace detail {

template <host_data Host>
auto as_view(Host& host) {
  if constexpr (mdspan_like<std::remove_cv_t<Host>>) {
    return host;
  } else if constexpr (is_host_array<std::remove_cv_t<Host>>) {
    return host.view();
  } else {
    using element = std::remove_pointer_t<decltype(std::data(host))>;
    return mdspan<element, dextents<std::size_t, 1>>(std::data(host), std::size(host));
  }
}

template <class Host>
using view_of = decltype(as_view(std::declval<Host&>()));

template <mdspan_like View>
shape<View::rank()> shape_of(const View& view) {
  shape<View::rank()> extents;
  for (std::size_t axis = 0; axis < View::rank(); ++axis) {
    extents[axis] = static_cast<std::size_t>(view.extent(axis));
  }
  return extents;
}

/// Whether a view has its own library's default accessor, so that its pixels are plain memory.
template <class View>
inline constexpr bool has_plain_accessor = false;
template <template <class...> class Mdspan, class T, class Extents, class Layout, class Accessor>
  requires std::same_as<Accessor, typename Mdspan<T, Extents>::accessor_type>
inline constexpr bool has_plain_accessor<Mdspan<T, Extents, Layout, Accessor>> =
    std::same_as<typename Accessor::data_handle_type, T*>;

/// Whether a view also has its library's default layout, and that is dense and row-major. The
/// first does not imply the second for a user's own class template.
template <class View>
inline constexpr bool is_plain_block = false;
template <template <class...> class Mdspan, class T, class Extents, class Layout, class Accessor>
  requires std::same_as<Layout, typename Mdspan<T, Extents>::layout_type> &&
               std::bool_constant<Layout::template mapping<Extents>::is_always_exhaustive() &&
                                  typename Layout::template mapping<Extents>().stride(
                                      Extents::rank() - 1) == 1>::value
inline constexpr bool is_plain_block<Mdspan<T, Extents, Layout, Accessor>> =
    has_plain_accessor<Mdspan<T, Extents, Layout, Accessor>>;

}  // namespace detail
}  // namespace clespan
