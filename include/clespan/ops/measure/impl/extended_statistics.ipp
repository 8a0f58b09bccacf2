#pragma once

#include <vector>

#include <clespan/ops/measure/extended_statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<extended_label_statistics<3>> measure_labels_fully(
    const array_ref& labels, const array_ref& intensity, const statistics_options& options) {
  const operation op("extended_labels_statistics", labels);
  require_shape(op.name(), "intensity", intensity.extents, labels.extents);
  const array_ref values = op.input("intensity", intensity);
  return measure_shapes(op, label_index(op, labels), &values, options.spacing,
                        options.include_background);
}

}  // namespace clespan::detail
