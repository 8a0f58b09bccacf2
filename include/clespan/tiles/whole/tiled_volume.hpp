#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <clespan/frame/invoke.hpp>
#include <clespan/tiles/apply.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan {

/// A volume that never is on a device as a whole: a source, the steps that compute `T` pixels from
/// it, and the options by which it is cut into tiles. Each operation gives the answer that it would
/// give for one array. Passes share what they have read and computed, within
/// tile_options::cache_budget. Copies are cheap.
template <class T, std::size_t Rank>
class tiled_volume {
 public:
  using value_type = T;
  static constexpr bool is_in_tiles = true;

  /// Keeps `src` if it is a temporary, and otherwise refers to it. Its pixels must not change
  /// during an operation, or while a mask or labels made from them are in use. In a `group` of
  /// several, each process passes the whole source and reads one slab of it, and all make the same
  /// calls on the volume in the same order.
  template <tile_source Source>
  explicit tiled_volume(Source&& src, const tile_options& options = {},
                        const process_group& group = {}) {
    static_assert(pixel_type_of<detail::volume_pixel<Source>> == pixel_type_of<T> &&
                      detail::volume_rank<Source> == Rank,
                  "clespan: a tiled_volume starts with its source's pixel type and rank");
    struct holder {
      explicit holder(Source&& given) : source(std::forward<Source>(given)) {}
      Source source;
    };
    const auto kept = std::make_shared<holder>(std::forward<Source>(src));
    state_ = detail::make_volume(kept, detail::source_of(kept->source), detail::life_of<Source>(),
                                 options, group);
  }

  // Copying only, so that no volume is ever left without its source.
  tiled_volume(const tiled_volume&) = default;
  tiled_volume& operator=(const tiled_volume&) = default;
  ~tiled_volume() = default;

  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  [[nodiscard]] clespan::shape<Rank> shape() const {
    return detail::shape_from<Rank>(state_.source.extents);
  }
  /// The number of pixels.
  [[nodiscard]] std::size_t size() const { return shape().size(); }

  /// The volume that `step` makes of this one. Nothing is computed yet.
  ///
  /// `step` is copied. It takes a tile as a `const device_array&`, and optionally a `tile`, and
  /// returns an array, view or expression of that shape. Its halo is worked out, and
  /// `reach` is as tile_options::halo. It must give the same pixels each time. With several devices
  /// it runs on several threads at once.
  template <class Step>
  [[nodiscard]] auto map(Step step, const halo& reach = {}) const {
    using input = const device_array<T, Rank>&;
    auto on_const = [step = std::move(step)](input pixels,
                                             const tile<Rank>& where) -> decltype(auto) {
      if constexpr (std::is_invocable_v<const Step&, input, const tile<Rank>&>) {
        return step(pixels, where);
      } else {
        return step(pixels);
      }
    };
    using result = detail::pixel_of<detail::tile_result<decltype(on_const), T, Rank>>;
    return detail::access::make<tiled_volume<result, Rank>>(detail::with_step(
        state_, pixel_type_of<result>, reach,
        detail::step_of([kept = std::make_shared<const decltype(on_const)>(std::move(on_const))](
                            const detail::array_ref& pixels, const detail::tile_place& place) {
          return detail::call_on_tile<T, Rank>(*kept, pixels, place);
        })));
  }

 protected:
  explicit tiled_volume(detail::volume_state state) : state_(std::move(state)) {}

 private:
  friend struct detail::access;

  detail::volume_state state_;
};

template <tile_source Source>
tiled_volume(Source&&, const tile_options& = {}, const process_group& = {})
    -> tiled_volume<detail::volume_pixel<Source>, detail::volume_rank<Source>>;

namespace detail {

template <class T, std::size_t Rank>
const volume_state& state_of(const tiled_volume<T, Rank>& volume) {
  return access::state(volume);
}

template <class T, std::size_t Rank>
const volume_state& spatial_state_of(const tiled_volume<T, Rank>& volume) {
  require_spatial<tiled_volume<T, Rank>>();
  return state_of(volume);
}

template <class T, std::size_t Rank>
const volume_state& labels_state_of(const tiled_volume<T, Rank>& volume) {
  require_labels<tiled_volume<T, Rank>>();
  return state_of(volume);
}

template <class T, std::size_t Rank>
tiled_volume<T, Rank> volume_of(volume_state state) {
  return access::make<tiled_volume<T, Rank>>(std::move(state));
}

}  // namespace detail
}  // namespace clespan
