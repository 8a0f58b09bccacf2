#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/expr/typed_numbers.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/labelled_objects.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL labelled_objects::labelled_objects(const operation& on, const array_ref& labels,
                                                const pixel_size& size)
    : op(on), pixel(size), index(on, labels), ranks(index.ranks()) {}

CLESPAN_DECL std::vector<label_statistics<3>> labelled_objects::statistics(
    const array_ref& values) const {
  std::vector<label_statistics<3>> rows(count());
  if (rows.empty()) return rows;
  const label_record_format format(values.type);
  const auto read = [&](std::size_t rank, const std::uint32_t* record) {
    if (rank > 0) format.read_row(record, rows[rank - 1]);
  };
  for_records_in_parallel(op, sum_numbered(op, ranks, count(), values, false), format.words(), read,
                          [](std::size_t) {});
  return rows;
}

CLESPAN_DECL term labelled_objects::spread(const object_values& values, pixel_type real) const {
  return formula(real, "b == 0 ? 0 : a[b - 1]",
                 {table_term(upload_reals(op, real, values)), ranks});
}

CLESPAN_DECL object_lists labelled_objects::places(const term& chosen) const {
  const array_ref listed = places_where(op, chosen);
  return grouped_by_rank(op, listed, stored(op, pixels_at(ranks, listed)), count());
}

}  // namespace clespan::detail
