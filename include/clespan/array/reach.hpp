#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <clespan/array/array_ref.hpp>

namespace clespan::detail {

enum class reach_kind : std::uint8_t {
  local,        ///< A result depends on the pixels within a known distance.
  kernel,       ///< A user's kernel that has not stated its distance.
  leaves,       ///< Other code gets the memory, which it may read and write at any time.
  pulled,       ///< The pixels are copied to the host.
  pushed,       ///< The pixels come from the host.
  position,     ///< A result depends on where its pixel is, or pixels move.
  whole_image,  ///< A result may depend on any pixel.
};

/// The distance along an axis that is read to its far end, as by border::wrap.
inline constexpr std::size_t whole_axis = SIZE_MAX;

/// What a step reads to compute one pixel. Until it says otherwise, that is everything.
struct reach {
  reach_kind kind = reach_kind::whole_image;
  dims pixels{};  ///< On each side, along each axis of the arrays; empty for 0.
};

/// While it lives, it is told of every step that its thread takes on arrays through the public
/// interface. Tiles find their halo that way.
class reach_observer {
 public:
  reach_observer() : outer_(std::exchange(current(), this)) {}
  reach_observer(const reach_observer&) = delete;
  reach_observer(reach_observer&&) = delete;
  reach_observer& operator=(const reach_observer&) = delete;
  reach_observer& operator=(reach_observer&&) = delete;
  virtual ~reach_observer() { current() = outer_; }

  /// Null unless this thread works on a tile.
  CLESPAN_SHARED static reach_observer*& current() {
    thread_local reach_observer* innermost = nullptr;
    return innermost;
  }

  /// The array has new memory or a new shape, and no pixels yet.
  virtual void created(const array_ref& array) = 0;

  /// The step has been queued, or is about to be. This may throw, to refuse it or to start the tile
  /// again.
  virtual void stepped(std::string_view name, std::span<const array_ref> inputs,
                       std::span<const array_ref> outputs, const reach& declared) = 0;

  /// Along each axis of the tile, how many pixels at its start, or else at its end, the steps so
  /// far may have got wrong because the tile is cut there.
  [[nodiscard]] virtual dims unsure_pixels(bool at_start) const = 0;

  /// How many cle::by_tile wrappers are running, and whether any has.
  std::size_t by_tile_depth = 0;
  bool was_by_tile = false;
  /// Whether the callable has been told where its tile lies.
  bool knows_place = false;
  /// Whether the results are dropped.
  bool is_probe = false;

 private:
  reach_observer* outer_;
};

/// Tells the observer, if any, that the memory of `array` leaves the library's sight.
inline void note_leaving(std::string_view name, const array_ref& array) {
  if (reach_observer* observer = reach_observer::current())
    observer->stepped(name, {&array, 1}, {}, {reach_kind::leaves});
}

/// Tells the observer, if any, that `array` is about to be pulled, or else pushed into.
inline void note_transfer(bool is_pull, const array_ref& array) {
  reach_observer* observer = reach_observer::current();
  if (observer == nullptr) return;
  if (is_pull) {
    observer->stepped("pull", {&array, 1}, {}, {reach_kind::pulled});
  } else {
    observer->stepped("push", {}, {&array, 1}, {reach_kind::pushed});
  }
}

}  // namespace clespan::detail
