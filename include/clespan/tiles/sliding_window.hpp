#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <clespan/tiles/regions.hpp>

namespace clespan {
namespace detail {

/// A sliding_window without its static types.
class slice_window {
 public:
  static constexpr std::string_view name = "sliding_window";

  slice_window(volume_ref source, std::size_t axis, std::size_t slices, const stream& line);

  [[nodiscard]] const array_ref& pixels() const { return window_; }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::size_t centre() const { return slices_ / 2; }
  [[nodiscard]] bool done() const { return index_ == length(); }

  /// Builds the next window in the spare array, so that a failure leaves this one as it is.
  void advance();

  /// Writes one slice, or the centre of a whole window, at the current index of `sink`.
  void store(const array_ref& result, const volume_ref& sink) const;

 private:
  [[nodiscard]] std::size_t length() const { return source_.extents[axis_]; }

  void require_slice(std::string_view call) const;

  // The slice of the volume that a slot holds, while the window is at `index`.
  [[nodiscard]] std::size_t slice_at(std::size_t index, std::size_t slot) const;

  [[nodiscard]] box slice_box(std::size_t index) const;

  [[nodiscard]] array_ref slot_of(const array_ref& array, std::size_t slot) const;

  void shift_into_spare() const;

  void load(std::size_t index, const array_ref& slot) const {
    move_slice(direction::to_device, source_, slice_box(index), slot);
  }

  static void move_slice(direction way, const volume_ref& volume, const box& part,
                         const array_ref& array);

  volume_ref source_;
  std::size_t axis_;
  std::size_t slices_;
  std::size_t index_ = 0;
  array_ref window_;
  array_ref spare_;
};

/// A source that outlives the call: not a temporary that owns its pixels.
template <class Source>
concept lasting_source = tile_source<Source> && (std::is_lvalue_reference_v<Source> ||
                                                 mdspan_like<std::remove_cv_t<Source>>);

}  // namespace detail

/// Keeps consecutive slices of a volume on the device, and walks along one axis. Each step uploads
/// only the slice that enters. Where the window reaches past an end of the volume, it repeats the
/// first or last slice, as border::nearest does.
template <class T, std::size_t Rank>
class sliding_window {
 public:
  /// Starts with slice 0 of `axis` in the middle of `slices` slices. `src` must outlive the window.
  /// Throws shape_error if there is no such axis, and argument_error if `slices` is 0.
  template <detail::lasting_source Source>
  sliding_window(Source&& src, whole<std::size_t> axis, whole<std::size_t> slices,
                 const placement& where = {})
      : window_(detail::source_of(src), axis.value("sliding_window"),
                slices.value("sliding_window"), where.stream()) {
    static_assert(pixel_type_of<detail::volume_pixel<Source>> == pixel_type_of<T> &&
                      detail::volume_rank<Source> == Rank,
                  "clespan: a window has its source's pixel type and rank");
  }

  sliding_window(const sliding_window&) = delete;
  sliding_window& operator=(const sliding_window&) = delete;
  sliding_window(sliding_window&&) noexcept = default;
  sliding_window& operator=(sliding_window&&) noexcept = default;
  ~sliding_window() = default;

  /// The slices in their order, as a dense array. The view is valid until advance().
  [[nodiscard]] device_view<const T, Rank> pixels() const {
    return detail::access::make<device_view<const T, Rank>>(window_.pixels());
  }

  /// The slice of the volume that the window is centred on.
  [[nodiscard]] std::size_t index() const { return window_.index(); }
  /// Where that slice lies in pixels(): half the number of slices, rounded down.
  [[nodiscard]] std::size_t centre() const { return window_.centre(); }
  /// Whether it has moved past the last slice.
  [[nodiscard]] bool done() const { return window_.done(); }

  /// Moves on by one slice. Throws argument_error if done().
  void advance() { window_.advance(); }

  /// Writes into slice index() of `dst`, which has the volume's shape and may be the volume itself.
  /// `result` is one slice, with or without the axis, or a whole window, whose centre is taken. A
  /// region_sink is not committed.
  template <readable Result, tile_sink Sink>
  void store(const Result& result, Sink&& dst) const {
    static_assert(
        pixel_type_of<detail::pixel_of<Result>> == pixel_type_of<detail::volume_pixel<Sink>>,
        "clespan: the result must have dst's pixel type; convert with cast<T>()");
    static_assert(detail::volume_rank<Sink> == Rank, "clespan: dst must have the volume's rank");
    static_assert(Result::rank() == Rank || Result::rank() + 1 == Rank,
                  "clespan: the result must have the rank of the window, or of one slice");
    window_.store(detail::ref_of(result), detail::sink_of(dst));
  }

 private:
  detail::slice_window window_;
};

template <class Source, class... Others>
sliding_window(Source&&, whole<std::size_t>, whole<std::size_t>, const Others&...)
    -> sliding_window<detail::volume_pixel<Source>, detail::volume_rank<Source>>;

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/sliding_window.ipp>
#endif
