#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/engines/host_values.hpp>
#include <clespan/engines/scatter.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/impl/centroids.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/locations.hpp>

namespace clespan::detail {

CLESPAN_DECL label_statistics<3> measure_where(call& call, const term& comparison) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref mask = stored(op, comparison);
  if (mask.size() == 0) return {};
  const label_record_format format(mask.type);
  const std::vector<std::uint32_t> records =
      download<std::uint32_t>(op.line(), sum_numbered(op, mask, 1, mask, false));
  const std::uint32_t* const ones = &records[format.words()];
  return label_record_format::area(ones) == 0 ? label_statistics<3>() : format.read(ones);
}

CLESPAN_DECL label_statistics<3> measure_foreground(call& call) {
  return measure_where(call, call.values() != 0);
}

CLESPAN_DECL label_statistics<3> measure_label(call& call, std::uint64_t label_id) {
  return measure_where(call, call.values() == label_id);
}

CLESPAN_DECL void centroids_of_labels(call& call, const centroid_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const label_index index(op, call.src());
  const array_ref centroids =
      stored(op, upload_numbers(op, centroids_by_rank(op, index, options.include_background),
                                call.dst_type()));
  spread_by_id(call, index, reshape_of(centroids, {index.count() + 1, call.extents().size()}),
               options.include_background ? 0 : 1, std::numeric_limits<double>::quiet_NaN());
}

CLESPAN_DECL void reduce_labels_to_centroids(call& call) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const label_index index(op, call.src());
  require_label_fits(op, index.highest(), dst.type);
  const std::vector<double> centroids = centroids_by_rank(op, index, false);
  const std::size_t axes = dst.extents.size();
  std::vector<std::int64_t> offsets(index.count() + 1);
  for (std::size_t i = 0; i < centroids.size(); ++i) {
    std::int64_t& offset = offsets[i / axes];
    offset = (offset * static_cast<std::int64_t>(dst.extents[i % axes])) +
             static_cast<std::int64_t>(std::ceil(centroids[i] - 0.5));
  }
  place_numbers(op, upload(op.line(), offsets, op.name()), index.ids(), dst);
}

}  // namespace clespan::detail
