#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/neighbors/matrices.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref fill_contact_matrix(std::string_view name, contact_entry kind,
                                           const array_ref& labels, const sized_output& output) {
  const operation op(name, output.anchor(labels));
  const label_index index(op, labels);
  const std::uint64_t side = std::uint64_t{index.highest()} + 1;
  array_ref dst = output.of_shape(op, matrix_extents(op, side, side, output.type()));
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
  op.write(dst, {}, [&](const array_ref& out) {
    fill_with_zeros(op.line(), out);
    enter(out);
  });
  return dst;
}

CLESPAN_DECL array_ref fill_portion_spreads(const array_ref& labels, const sized_output& output) {
  const operation op("standard_deviation_partial_touching_area_matrix", output.anchor(labels));
  const label_index index(op, labels);
  std::vector<double> spreads;
  for_each_surface(touching_graph(op, index), true,
                   [&](const surface& object) { spreads.push_back(object.portion_spread()); });
  spreads.insert(spreads.begin(), spreads.back());  // the background comes last, but has rank 0
  spreads.pop_back();
  return spread_by_id(op, index, stored(op, upload_numbers(op, spreads, output.type())), 0, 0,
                      output);
}

CLESPAN_DECL array_ref fill_overlap_matrix(const array_ref& across, const array_ref& down,
                                           const sized_output& output) {
  const operation op("generate_binary_overlap_matrix", output.anchor(across));
  require_shape(op.name(), "labels1", down.extents, across.extents);
  const label_index first(op, across, "labels0");
  const label_index second(op, down, "labels1");
  const std::uint64_t width = std::uint64_t{first.highest()} + 1;
  array_ref dst = output.of_shape(
      op, matrix_extents(op, std::uint64_t{second.highest()} + 1, width, output.type()));
  const array_ref columns = converted_buffer(op, first.labels(), pixel_type::uint32);
  const array_ref rows = converted_buffer(op, second.labels(), pixel_type::uint32);
  op.write(dst, {&columns, &rows}, [&](const array_ref& out) {
    constexpr std::uint64_t slab = std::uint64_t{1} << 31U;
    fill_with_zeros(op.line(), out);
    for (std::uint64_t start = 0; start < rows.size(); start += slab) {
      matrix_program(op, out.type)
          .run("mark_overlaps", std::min<std::uint64_t>(slab, rows.size() - start),
               {reads(columns), reads(rows), start, width, writes(out)});
    }
  });
  return dst;
}

CLESPAN_DECL void mark_portions(const array_ref& matrix, const array_ref& dst,
                                const portion_bounds& bounds) {
  constexpr std::string_view name = "generate_partial_touching_area_matrix_within_range";
  if (std::isnan(bounds.min_portion) || std::isnan(bounds.max_portion)) {
    fail<argument_error>({name, ": min_portion and max_portion cannot be NaN"});
  }
  assign(name,
         term(matrix) > bound_for(matrix, bounds.min_portion) &&
             term(matrix) < bound_for(matrix, bounds.max_portion),
         dst);
}

CLESPAN_DECL void mark_distances(const array_ref& matrix, const array_ref& dst,
                                 const distance_bounds& given) {
  constexpr std::string_view name = "generate_proximal_neighbors_matrix";
  const distance_bounds bounds = checked_bounds(name, given.min_distance, given.max_distance);
  const term in_range = term(matrix) >= bound_for(matrix, bounds.min_distance) &&
                        term(matrix) <= bound_for(matrix, bounds.max_distance);
  const bool is_square = matrix.extents[0] == matrix.extents[1];
  assign(name,
         formula(pixel_type::uint8, "a && b > 0 && c > 0 && (b != c || !d)",
                 {in_range, coordinate_term(0), coordinate_term(1), is_square ? 1 : 0}),
         dst);
}

}  // namespace clespan::detail
