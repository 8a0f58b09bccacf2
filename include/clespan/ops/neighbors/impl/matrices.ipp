#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <clespan/engines/host_values.hpp>
#include <clespan/engines/scatter.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/neighbors/impl/bounds.hpp>
#include <clespan/ops/neighbors/impl/contacts.hpp>
#include <clespan/ops/neighbors/impl/dense.hpp>
#include <clespan/ops/neighbors/impl/portions.hpp>
#include <clespan/ops/neighbors/matrices.hpp>

namespace clespan::detail {

CLESPAN_DECL void fill_contact_matrix(call& call, contact_entry kind) {
  call.needs_whole_image();
  const operation& op = call.op;
  const label_index index(op, call.src());
  const std::uint64_t side = std::uint64_t{index.highest()} + 1;
  const array_ref& dst = call.dst(matrix_extents(op, side, side, call.dst_type()));
  const array_ref table = find_contacts(op, index);
  const array_ref ids = index.ids();
  const bool needs_totals = kind == contact_entry::portion;
  const array_ref totals = op.zeros(pixel_type::uint64, needs_totals ? ids.size() : 0);
  const auto enter = [&](const array_ref& matrix) {
    matrix_program(op, dst.type)
        .run("enter_contacts", table.size() / contact_words,
             {reads(table), reads(ids), static_cast<cl_int>(kind), writes(totals), side,
              writes(matrix)});
  };
  if (needs_totals) enter({});
  write_result(op, dst, dst.type, rounding::to_nearest, [&](const array_ref& out) {
    fill_with_zeros(op.line(), out);
    enter(out);
  });
}

CLESPAN_DECL void fill_portion_spreads(call& call, const portion_spread_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const label_index index(op, call.src());
  std::vector<double> spreads;
  for_each_surface(*touching_graph(op, index, pixel_size(op.name(), {}, call.extents())), true,
                   [&](const surface& object) {
                     spreads.push_back(object.portion_spread(options.absolute_deviation));
                   });
  // The background comes last, but has rank 0.
  std::rotate(spreads.begin(), spreads.end() - 1, spreads.end());
  spread_by_id(call, index, stored(op, upload_numbers(op, spreads, call.dst_type())), 0, 0);
}

CLESPAN_DECL void fill_overlap_matrix(call& call, const term& labels1) {
  call.needs_whole_image();
  const operation& op = call.op;
  const label_index second(op, call.input_like_src("labels1", labels1));
  const label_index first(op, call.src());
  const std::uint64_t width = std::uint64_t{first.highest()} + 1;
  const array_ref& dst =
      call.dst(matrix_extents(op, std::uint64_t{second.highest()} + 1, width, call.dst_type()));
  const array_ref columns = converted_buffer(op, first.labels(), pixel_type::uint32);
  const array_ref rows = converted_buffer(op, second.labels(), pixel_type::uint32);
  write_result(op, dst, dst.type, rounding::to_nearest, [&](const array_ref& out) {
    constexpr std::uint64_t slab = std::uint64_t{1} << 31U;  // the kernel counts in 32 bits
    fill_with_zeros(op.line(), out);
    for (std::uint64_t start = 0; start < rows.size(); start += slab) {
      matrix_program(op, out.type)
          .run("mark_overlaps", std::min<std::uint64_t>(slab, rows.size() - start),
               {reads(columns), reads(rows), start, width, writes(out)});
    }
  });
}

/// A bound as the entries of `matrix` would hold it: a float 0.2 is not above the bound 0.2.
CLESPAN_DECL term bound_for(const term& matrix, double bound) {
  return is_real(matrix.type()) ? convert(bound, matrix.type()) : term(bound);
}

CLESPAN_DECL void mark_portions(call& call, const portion_bounds& bounds) {
  call.reaches(0);
  if (std::isnan(bounds.min_portion) || std::isnan(bounds.max_portion)) {
    fail<argument_error>({call.op.name(), ": min_portion and max_portion cannot be NaN"});
  }
  const term& portions = call.values();
  store(call.op,
        portions > bound_for(portions, bounds.min_portion) &&
            portions < bound_for(portions, bounds.max_portion),
        call.dst());
}

CLESPAN_DECL void mark_distances(call& call, const distance_bounds& bounds) {
  call.needs_whole_image();
  const auto [least, most] =
      checked_bounds(call.op.name(), bounds.min_distance, bounds.max_distance);
  const array_ref& dst = call.dst();
  const term distances = call.src();
  const term in_range =
      distances >= bound_for(distances, least) && distances <= bound_for(distances, most);
  store(call.op,
        formula(pixel_type::uint8, "a && b > 0 && c > 0 && (b != c || !d)",
                {in_range, coordinate_term(0), coordinate_term(1),
                 is_within_one_list(call.op, call.src()) ? 1 : 0}),
        dst);
}

}  // namespace clespan::detail
