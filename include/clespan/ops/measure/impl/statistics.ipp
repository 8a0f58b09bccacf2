#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/impl/rows.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<label_statistics<3>> measure_labels(call& call, const term& intensity,
                                                             const statistics_options& options) {
  call.needs_whole_image("labels_statistics");
  const operation& op = call.op;
  const pixel_size pixel(op.name(), options.spacing, call.extents());
  const array_ref values = intensity_of(call, intensity);
  const array_ref& labels = call.src();
  if (labels.size() == 0) return {};
  const label_record_format format(values.type);
  return read_rows(op, sum_labels(op, labels, values, format, options.include_background), format,
                   pixel.volume());
}

template <std::size_t Rank>
std::vector<label_statistics<Rank>> rows_of_rank(std::vector<label_statistics<3>>&& rows) {
  return narrowed<Rank, label_statistics>(std::move(rows));
}

#ifdef CLESPAN_COMPILING_BODIES
template std::vector<label_statistics<1>> rows_of_rank<1>(std::vector<label_statistics<3>>&&);
template std::vector<label_statistics<2>> rows_of_rank<2>(std::vector<label_statistics<3>>&&);
template std::vector<label_statistics<3>> rows_of_rank<3>(std::vector<label_statistics<3>>&&);
#endif

}  // namespace clespan::detail
