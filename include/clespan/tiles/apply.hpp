#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <clespan/base/function_ref.hpp>
#include <clespan/tiles/grid.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan {

/// Where a tile lies. A callable is given this if it takes a second argument.
template <std::size_t Rank>
struct tile {
  position<Rank> origin;       ///< Of the tile's first pixel, in the volume.
  position<Rank> core_origin;  ///< Of the first pixel that is not halo, in the tile.
  shape<Rank> core_shape;      ///< The cores of all tiles cover the volume once.
  bool probe = false;          ///< The call only serves the plan, and its result is dropped.
};

/// How apply_tiled would cut a volume.
template <std::size_t Rank>
struct tile_plan {
  shape<Rank> tile_shape;  ///< Of the largest tile, with its halo.
  shape<Rank> core_shape;  ///< Without the halo. The last tile of each axis may be shorter.
  std::size_t tile_count = 0;
  std::size_t peak_bytes = 0;  ///< On each device, temporaries included.
  shape<Rank> halo{};          ///< On each side of a core, except where the volume ends.
};

namespace detail {

struct planned_tiles {
  tile_grid grid;
  std::size_t peak_bytes = 0;
};

void apply_in_tiles(const volume_ref& src, const volume_ref& dst, tile_work work,
                    const tile_options& options);
planned_tiles plan_in_tiles(const volume_ref& src, pixel_type result, tile_work work,
                            const tile_options& options);
void visit_tiles(const volume_ref& src, tile_work visit, const tile_options& options);

/// This thread's callable may treat parts of its tile differently, since it knows where they lie.
void note_place_known();

/// While it lives, this thread's steps may depend on the whole of their tile.
class by_tile_scope {
 public:
  by_tile_scope();
  by_tile_scope(const by_tile_scope&) = delete;
  by_tile_scope(by_tile_scope&&) = delete;
  by_tile_scope& operator=(const by_tile_scope&) = delete;
  by_tile_scope& operator=(by_tile_scope&&) = delete;
  ~by_tile_scope();
};

template <class Work>
struct work_by_tile {
  Work work;

  template <class... Arguments>
  auto operator()(Arguments&&... arguments) -> std::invoke_result_t<Work&, Arguments...> {
    const by_tile_scope asked;
    return work(std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments>
  auto operator()(Arguments&&... arguments) const
      -> std::invoke_result_t<const Work&, Arguments...> {
    const by_tile_scope asked;
    return work(std::forward<Arguments>(arguments)...);
  }
};

template <class Work, class T, std::size_t Rank>
decltype(auto) invoke_on_tile(Work& work, device_array<T, Rank>& pixels, const tile<Rank>& where) {
  if constexpr (std::is_invocable_v<Work&, device_array<T, Rank>&, const tile<Rank>&>) {
    note_place_known();
    return work(pixels, where);
  } else {
    return work(pixels);
  }
}

template <class Work, class T, std::size_t Rank>
using tile_result = std::remove_cvref_t<decltype(invoke_on_tile(
    std::declval<Work&>(), std::declval<device_array<T, Rank>&>(), tile<Rank>{}))>;

template <class Work, class Source>
using tile_result_on = tile_result<Work, volume_pixel<Source>, volume_rank<Source>>;

template <std::size_t Rank>
tile<Rank> public_tile(const tile_place& place) {
  return {shape_from<Rank>(place.outer.origin), shape_from<Rank>(core_in_tile(place).origin),
          shape_from<Rank>(place.core.extents), place.probe};
}

template <std::size_t Rank>
tile_plan<Rank> public_plan(const planned_tiles& plan) {
  return {shape_from<Rank>(plan.grid.outer()), shape_from<Rank>(plan.grid.core), plan.grid.size(),
          plan.peak_bytes, shape_from<Rank>(plan.grid.halo)};
}

/// Calls a user's callable, and evaluates what it returns.
template <class T, std::size_t Rank, class Work>
array_ref call_on_tile(Work& work, const array_ref& pixels, const tile_place& place) {
  using result = tile_result<Work, T, Rank>;
  static_assert(readable<result>,
                "clespan: the callable must return a device array, a view or an expression");
  static_assert(result::rank() == Rank, "clespan: the callable's result must have its tile's rank");
  auto array = access::make<device_array<T, Rank>>(pixels);
  return ref_of(invoke_on_tile(work, array, public_tile<Rank>(place)));
}

template <class Source, class Work>
auto erase_work(Work& work) {
  return [&work](const array_ref& pixels, const tile_place& place) {
    return call_on_tile<volume_pixel<Source>, volume_rank<Source>>(work, pixels, place);
  };
}

}  // namespace detail

/// A copy of `work` that may call operations that need the whole image or depend on position. Each
/// tile, with its halo, is then their image, and the result depends on how the volume is cut.
template <class Work>
[[nodiscard]] auto by_tile(Work work) {
  return detail::work_by_tile<Work>{std::move(work)};
}

/// Computes `dst` from `src` tile by tile, within a budget of device memory, and commits `dst`. The
/// halo is worked out from what `work` calls, so the result is the untiled one.
///
/// `work` takes a tile with its halo as a `device_array&`, which it may overwrite but must not
/// keep, and optionally a `tile`. It returns an array, view or expression of `dst`'s pixel type, in
/// the shape of the tile or of its core. With several devices it runs on a thread for each, at
/// once.
///
/// Throws argument_error if `work` needs the whole image, or a halo that cannot be worked out and
/// was not given, or if `dst` overlaps `src` in a way that could change the result; out_of_memory
/// if the budget cannot hold one tile; `cancelled`; and whatever `src`, `dst` or `work` throws.
template <tile_source Source, tile_sink Sink, class Work>
void apply_tiled(Source&& src, Sink&& dst, Work&& work, const tile_options& options = {}) {
  static_assert(detail::volume_rank<Source> == detail::volume_rank<Sink>,
                "clespan: src and dst differ in rank");
  static_assert(pixel_type_of<detail::pixel_of<detail::tile_result_on<Work, Source>>> ==
                    pixel_type_of<detail::volume_pixel<Sink>>,
                "clespan: the callable must return dst's pixel type; convert with cast<T>()");
  detail::apply_in_tiles(detail::source_of(src), detail::sink_of(dst),
                         detail::erase_work<Source>(work), options);
}

/// As above, into a new host array of the type that `work` returns.
template <tile_source Source, class Work>
  requires(!tile_sink<Work>)
[[nodiscard]] auto apply_tiled(Source&& src, Work&& work, const tile_options& options = {}) {
  constexpr std::size_t rank = detail::volume_rank<Source>;
  host_array<detail::pixel_of<detail::tile_result_on<Work, Source>>, rank> dst(
      detail::shape_from<rank>(detail::source_of(src).extents));
  clespan::apply_tiled(src, dst, work, options);
  return dst;
}

/// The tiles that apply_tiled would use, and the device memory. It calls `work` only on probes, and
/// throws as apply_tiled would.
template <tile_source Source, class Work>
[[nodiscard]] auto plan_tiles(Source&& src, Work&& work, const tile_options& options = {}) {
  return detail::public_plan<detail::volume_rank<Source>>(detail::plan_in_tiles(
      detail::source_of(src), pixel_type_of<detail::pixel_of<detail::tile_result_on<Work, Source>>>,
      detail::erase_work<Source>(work), options));
}

/// Calls `visit(pixels, tile)` on each tile, as apply_tiled does with by_tile(), but writes
/// nothing. `visit` should keep what it finds as its last step, and not for a probe: if it runs out
/// of device memory or needs more halo, an exception ends it and it is called again on other tiles.
template <tile_source Source, class Visit>
void for_each_tile(Source&& src, Visit&& visit, const tile_options& options = {}) {
  constexpr std::size_t rank = detail::volume_rank<Source>;
  const auto erased = [&](const detail::array_ref& pixels, const detail::tile_place& place) {
    auto array = detail::access::make<device_array<detail::volume_pixel<Source>, rank>>(pixels);
    const tile<rank> where = detail::public_tile<rank>(place);
    visit(array, where);
    return detail::array_ref{};
  };
  detail::visit_tiles(detail::source_of(src), erased, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/apply.ipp>
#endif
