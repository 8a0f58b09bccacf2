#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/measure/impl/centroids.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<double> centroids_by_rank(const operation& op, const label_index& index,
                                                   bool with_background) {
  const std::size_t axes = index.labels().extents.size();
  std::vector<double> centroids((index.count() + 1) * axes);
  if (index.labels().size() == 0) return centroids;
  const array_ref ranks = index.ranks();
  const label_record_format format(ranks.type);
  for_each_record(op, sum_by_rank(op, index, ranks, ranks, with_background), format.words(),
                  [&](std::size_t rank, const std::uint32_t* record) {
                    const auto area = static_cast<double>(label_record_format::area(record));
                    for (std::size_t axis = 0; axis < axes && area > 0; ++axis) {
                      centroids[(rank * axes) + axis] =
                          label_record_format::real_sum_at(record, axes - axis) / area;
                    }
                  });
  return centroids;
}

}  // namespace clespan::detail
