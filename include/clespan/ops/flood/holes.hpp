#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/expr/expression.hpp>
#include <clespan/kernels/flood.hpp>
#include <clespan/ops/label/components.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void fill_holes(const term& src, const array_ref& dst,
                                            connectivity neighbours) {
  const operation op("binary_fill_holes", dst);
  require_shape(op.name(), "dst", dst.extents, src.extents());
  if (dst.size() == 0) return;
  const run_labelling background(op, stored(op, src == 0), pixel_type::uint32);
  const array_ref names = background.name_runs(neighbours, pixel_type::uint32);
  const array_ref labels = op.temporary(pixel_type::uint32, dst.extents);
  background.paint(names, labels);

  constexpr std::size_t block = 1024;
  compiled_program& program = op.build({&kernels::faces_cl}, macros().set("FACE_BLOCK", block));
  const array_ref is_outside = op.zeros(pixel_type::uint32, names.size() + 1);
  const dims strides = dense_strides(dst.extents);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const std::size_t face = dst.size() / dst.extents[axis];
    op.run(program, "flag_faces", divide_up(face, block),
           {reads(labels), std::uint64_t{face}, std::uint64_t{strides[axis]},
            std::uint64_t{dst.extents[axis]}, writes(is_outside)});
  }
  store(op, formula(pixel_type::uint8, "a == 0 || b[a] == 0", {labels, table_term(is_outside)}),
        dst);
}

}  // namespace detail

/// 1 on non-zero pixels, and on zeros that no path of zeros joins to the array's edge; else 0.
/// `neighbours` is the connectivity of those paths. An axis of length 1 puts every pixel on the
/// edge. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void binary_fill_holes(const Src& src, Dst&& dst, connectivity neighbours = connectivity::sphere) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Dst>();
  detail::fill_holes(detail::term_of(src), detail::ref_of(dst), neighbours);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_fill_holes(const Src& src,
                                     connectivity neighbours = connectivity::sphere) {
  auto dst = detail::create_result<std::uint8_t>("binary_fill_holes", src);
  clespan::binary_fill_holes(src, dst, neighbours);
  return dst;
}

}  // namespace clespan
