#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/locations.hpp>

namespace clespan::detail {

CLESPAN_DECL label_statistics<3> measure_where(std::string_view name, const term& comparison) {
  const operation op(name, comparison.anchor());
  const array_ref mask = stored(op, comparison);
  if (mask.size() == 0) return {};
  const label_record_format format(mask.type);
  const auto rows = read_rows(op, label_table(op, mask, mask, format, false, 2).records(), format);
  return rows.empty() ? label_statistics<3>() : rows[0];
}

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

CLESPAN_DECL array_ref list_centroids(const array_ref& labels, const sized_output& output,
                                      const centroid_options& options) {
  const operation op("centroids_of_labels", output.anchor(labels));
  const label_index index(op, labels);
  const array_ref centroids = stored(
      op,
      upload_numbers(op, centroids_by_rank(op, index, options.include_background), output.type()));
  return spread_by_id(op, index, reshape_of(centroids, {index.count() + 1, labels.extents.size()}),
                      options.include_background ? 0 : 1, std::numeric_limits<double>::quiet_NaN(),
                      output);
}

CLESPAN_DECL void centroid_painter::operator()(const operation& op, const label_index& index,
                                               const array_ref& dst) const {
  require_label_fits(op, index.highest(), dst.type);
  const std::vector<double> centroids = centroids_by_rank(op, index, false);
  const std::size_t axes = dst.extents.size();
  std::vector<std::int64_t> offsets(index.count() + 1);
  for (std::size_t i = 0; i < centroids.size(); ++i) {
    std::int64_t& offset = offsets[i / axes];
    offset = (offset * static_cast<std::int64_t>(dst.extents[i % axes])) +
             static_cast<std::int64_t>(centroids[i]);
  }
  place_numbers(op, upload(op.line(), offsets, op.name()), index.ids(), dst);
}

}  // namespace clespan::detail
