#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/engines/region_merging.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/flood.hpp>

namespace clespan::detail {

CLESPAN_DECL void merge_regions(const operation& op, const array_ref& values,
                                const array_ref& floors, connectivity neighbors) {
  const std::size_t block = op.tuning().flood_block;
  compiled_program& program = op.build(
      {&kernels::regions_cl}, macros().type("VALUE", values.type).set("REGION_BLOCK", block));
  const auto for_each_pixel = [&](pixel_type type) { return op.temporary(type, values.extents); };
  const array_ref risen = stored(op, formula(values.type, "min(a, b)", {values, floors}));
  const array_ref levels = for_each_pixel(values.type);
  const array_ref regions = for_each_pixel(pixel_type::uint32);
  const array_ref beyond = for_each_pixel(pixel_type::uint32);
  const array_ref lowest = for_each_pixel(pixel_type::uint32);
  store(op, formula(pixel_type::uint32, "a == b ? UINT_MAX : c", {values, risen, index_term()}),
        regions);

  const auto count = static_cast<cl_uint>(values.size());
  const std::size_t groups = divide_up(count, block);
  for (bool is_open = true; is_open;) {
    const array_ref any_is_open = op.zeros(pixel_type::uint32, 1);
    op.run(program, "find_ways_out", groups,
           {writes(regions), count, reads(values), reads(risen),
            vector_argument(op.squeezed_volume_of(values)), cl_int{neighbors == connectivity::box},
            writes(levels), writes(beyond), writes(lowest)});
    op.run(program, "choose_ways_out", groups,
           {writes(regions), count, reads(levels), reads(beyond), writes(lowest)});
    op.run(program, "join_regions", groups,
           {writes(regions), count, reads(levels), reads(beyond), reads(lowest), writes(risen),
            writes(any_is_open)});
    for (const cl_int halves : {1, 0})
      op.run(program, "rename_regions", groups, {writes(regions), count, halves});
    is_open = download_one<cl_uint>(op.line(), any_is_open) != 0;
  }
  copy_pixels(op.line(), risen, values, op.name());
}

CLESPAN_DECL bool try_merging_regions(const operation& op, const array_ref& values,
                                      const array_ref& floors, connectivity neighbors) {
  if (values.size() > UINT32_MAX - (2 * op.tuning().flood_block)) return false;
  try {
    merge_regions(op, values, floors, neighbors);
    return true;
  } catch (const out_of_memory&) {
    return false;
  }
}

}  // namespace clespan::detail
