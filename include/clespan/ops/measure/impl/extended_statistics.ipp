#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/ops/measure/extended_statistics.hpp>
#include <clespan/ops/measure/impl/rows.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<extended_label_statistics<3>> measure_labels_fully(
    call& call, const term& intensity, const statistics_options& options) {
  call.needs_whole_image();
  const pixel_size pixel(call.op.name(), options.spacing, call.extents());
  const array_ref values = intensity_of(call, intensity);
  return measure_shapes(call.op, label_index(call.op, call.src()), &values, pixel,
                        options.include_background);
}

template <std::size_t Rank>
std::vector<extended_label_statistics<Rank>> rows_of_rank(
    std::vector<extended_label_statistics<3>>&& rows) {
  return narrowed<Rank, extended_label_statistics>(std::move(rows));
}

#ifdef CLESPAN_COMPILING_BODIES
template std::vector<extended_label_statistics<1>> rows_of_rank<1>(
    std::vector<extended_label_statistics<3>>&&);
template std::vector<extended_label_statistics<2>> rows_of_rank<2>(
    std::vector<extended_label_statistics<3>>&&);
template std::vector<extended_label_statistics<3>> rows_of_rank<3>(
    std::vector<extended_label_statistics<3>>&&);
#endif

}  // namespace clespan::detail
