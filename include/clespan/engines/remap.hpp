#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/kernels/layout.hpp>
#include <clespan/launch/operation.hpp>
#include <clespan/ops/pointwise/copy.hpp>

namespace clespan::detail {

/// Index i along an axis of the result shows index `start + step * i` along `source_axis`.
struct axis_map {
  std::size_t source_axis = 0;
  std::size_t count = 0;
  std::int64_t start = 0;
  std::int64_t step = 1;
};

/// What an index beyond the source shows. `wrap` is for indices below twice the extent.
enum class outside_rule : std::uint8_t { nearest, wrap, constant };

/// A layout operation: where each pixel of the result comes from.
struct index_map {
  /// The map that changes nothing. `extents` may have more leading ones than the array has.
  index_map(std::string_view operation_name, dims extents);

  [[nodiscard]] dims result() const;

  std::string_view name;
  dims source;
  std::vector<axis_map> axes;
  axis_map dropped;  // if its count is 1, an axis that the result lacks
  outside_rule outside = outside_rule::nearest;
  double value = 0;
};

/// `extents` with leading ones, up to `rank` axes.
dims with_rank(dims extents, std::size_t rank);

/// An index_map between two buffers as the kernels take it, x first.
class remap_launch {
 public:
  remap_launch(const index_map& map, const array_ref& dst);

  void run(const operation& op, const array_ref& src, const array_ref& dst);

 private:
  using int4 = std::array<cl_int, 4>;
  using long4 = std::array<cl_long, 4>;
  static constexpr std::size_t start = 0;
  static constexpr std::size_t step = 1;
  static constexpr std::size_t extent = 2;
  static constexpr std::size_t stride = 3;

  [[nodiscard]] bool stays_inside(std::size_t k) const;

  [[nodiscard]] bool reads_in_order(std::size_t k) const {
    return along_[k][step] == 1 && along_[k][stride] == 1;
  }

  bool turn_for_tiles();

  bool count_in_packs();

  [[nodiscard]] int4 box_of_chunk(std::size_t chunk) const;

  [[nodiscard]] std::size_t blocks(const int4& shift) const;

  outside_rule outside_;
  std::size_t pixel_bytes_;
  int4 size_{1, 1, 1, 1};
  std::array<long4, 3> along_{{{0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 1, 0}}};
  long4 to_{};
  std::array<std::byte, 16> constant_{};
};

/// The plain buffer `src` with pixels of `type`, converted as by copy().
array_ref with_pixel_type(const operation& op, const array_ref& src, pixel_type type);

/// Fills `dst`, which may be any array of the map's result shape, from the plain buffer `src`.
void remap(const operation& op, array_ref src, const array_ref& dst, index_map map);

void remap(const array_ref& src, const array_ref& dst, const index_map& map);

/// The shape of an array that a spatial operation takes, with leading ones up to `Rank`.
template <std::size_t Rank = 0, class Src>
dims spatial_extents(const Src& src) {
  require_spatial<Src>();
  return with_rank(dims_of(src.shape()), (std::max)(Rank, Src::rank()));
}

template <class Src, class Dst>
void remap_into(const Src& src, const Dst& dst, const index_map& map) {
  require_same_rank<Src, Dst>();
  remap(ref_of(src), ref_of(dst), map);
}

template <std::size_t Rank = 0, class Src>
auto remapped(const Src& src, const index_map& map) {
  const array_ref& in = ref_of(src);
  auto dst =
      create_result<pixel_of<Src>, (std::max)(Rank, Src::rank())>(map.name, in, map.result());
  remap(in, ref_of(dst), map);
  return dst;
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/remap.ipp>
#endif
