#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <clespan/core.hpp>

#include "cases/image.hpp"

namespace cle = clespan;

namespace cases {

/// Calls `visit` with a zero of that type.
template <class Visit>
auto with_type(cle::pixel_type type, const Visit& visit) {
  using enum cle::pixel_type;
  if (type == int8) return visit(std::int8_t{});
  if (type == uint8) return visit(std::uint8_t{});
  if (type == int16) return visit(std::int16_t{});
  if (type == uint16) return visit(std::uint16_t{});
  if (type == int32) return visit(std::int32_t{});
  if (type == uint32) return visit(std::uint32_t{});
  if (type == int64) return visit(std::int64_t{});
  if (type == uint64) return visit(std::uint64_t{});
  if (type == float32) return visit(float{});
  return visit(double{});
}

struct format {
  cle::pixel_type type = cle::pixel_type::float64;
  std::size_t rank = 0;  ///< 0 for a result on the host.

  [[nodiscard]] bool is_real() const {
    return type == cle::pixel_type::float32 || type == cle::pixel_type::float64;
  }
  /// What a pixel holds after `value` was stored into it.
  [[nodiscard]] double stored(double value, bool truncates) const;
};

template <std::size_t Rank>
cle::shape<Rank> shape_of(const point& extents) {
  cle::shape<Rank> last;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    last[axis] = static_cast<std::size_t>(extents[axis + 3 - Rank]);
  }
  return last;
}

template <std::size_t Rank>
point point_of(const cle::shape<Rank>& last, std::ptrdiff_t missing) {
  point all{missing, missing, missing};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    all[axis + 3 - Rank] = static_cast<std::ptrdiff_t>(last[axis]);
  }
  return all;
}

/// A device view, or a result on the host, without its static types.
class array {
 public:
  array() = default;
  explicit array(image host);
  /// Uploads.
  array(const image& pixels, format as);

  template <class T, std::size_t Rank>
  explicit array(const cle::device_view<T, Rank>& view)
      : format_{cle::pixel_type_of<T>, Rank},
        extents_(point_of(view.shape(), 1)),
        held_(new cle::device_view<T, Rank>(view)) {
    static_assert(Rank <= 3, "reshape the result to three axes or fewer");
  }

  template <class T, std::size_t Rank>
  [[nodiscard]] const cle::device_view<T, Rank>& as() const {
    require({cle::pixel_type_of<T>, Rank});
    return *static_cast<const cle::device_view<T, Rank>*>(held_.get());
  }

  [[nodiscard]] const format& form() const { return format_; }
  [[nodiscard]] const point& extents() const { return extents_; }
  [[nodiscard]] image pulled() const;
  [[nodiscard]] array region(const point& origin, const point& size) const;
  /// Of a row: the pixels from `first` on, in another shape.
  [[nodiscard]] array part(std::ptrdiff_t first, const point& size, std::size_t rank) const;

 private:
  void require(format expected) const;

  format format_;
  point extents_{};
  std::shared_ptr<const void> held_;
};

}  // namespace cases
