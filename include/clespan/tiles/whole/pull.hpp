#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {
namespace detail {

void require_whole_sink(std::string_view name, const volume_state& volume, const volume_ref& sink);

/// Writes all of a volume, or with an `origin` a box of it, in the sink's pixel type.
void pull_volume(std::string_view name, const volume_state& volume, const volume_ref& sink,
                 const dims& origin = {});

template <std::size_t Rank, class Sink>
volume_ref sink_of_rank(Sink& dst) {
  static_assert(volume_rank<Sink> == Rank, "clespan: src and dst differ in rank");
  return sink_of(dst);
}

template <class T, std::size_t Rank, class Sink>
volume_ref matching_sink(Sink& dst) {
  static_assert(pixel_type_of<volume_pixel<Sink>> == pixel_type_of<T>,
                "clespan: dst must have the volume's pixel type; convert in a step of map()");
  return sink_of_rank<Rank>(dst);
}

}  // namespace detail

/// Computes a volume into a sink or host view, and commits that. In a group of processes, the
/// first one's `dst` gets all the pixels, and the others' are left alone and may have any shape;
/// but into a sink that they share, such as an image_sink of a Zarr store, each writes its own.
/// Throws as apply_tiled() does.
template <class T, std::size_t Rank, tile_sink Sink>
void pull(const tiled_volume<T, Rank>& src, Sink&& dst) {
  detail::pull_volume("pull", detail::state_of(src), detail::matching_sink<T, Rank>(dst));
}

/// As above, for the box of `dst`'s shape at `origin`; in a group, at the first process's `origin`.
/// Only the tiles that it touches are computed. Throws shape_error if it reaches outside.
template <class T, std::size_t Rank, tile_sink Sink>
void pull(const tiled_volume<T, Rank>& src, Sink&& dst,
          const std::type_identity_t<position<Rank>>& origin) {
  detail::pull_volume("pull", detail::state_of(src), detail::matching_sink<T, Rank>(dst),
                      detail::dims_of(origin));
}

/// As above, into a new host array. In a group, it is empty on all processes but the first.
template <class T, std::size_t Rank>
[[nodiscard]] host_array<T, Rank> pull(const tiled_volume<T, Rank>& src) {
  const detail::team& members = detail::state_of(src).members();
  host_array<T, Rank> dst;
  members.together([&] {
    if (members.rank == 0) dst.resize(src.shape());
  });
  clespan::pull(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/pull.ipp>
#endif
