#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/base/table.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/label/ids.hpp>

namespace clespan {

namespace detail {
void keep_listed_labels(call& call, const table* rows, label_ids ids);
void paint_column(call& call, const table* rows, std::string_view column);
std::vector<double> values_at(call& call, const table* points);
}  // namespace detail

/// Keeps the objects whose ids are in the column `label` of a table, and of frames those whose
/// `frame` is theirs. By default they keep their ids, so that the table still applies.
CLESPAN_OPERATION(keep_listed_labels, (const Src& labels),
                  (const table& rows, const removal_options& options = {label_ids::keep}),
                  whole_stack<std::uint32_t>, detail::keep_listed_labels, as_labels(labels), &rows,
                  options.ids);

/// Gives each object's pixels its number in a column; NaN if it has no row, and 0 on the
/// background. Throws argument_error if an object has several rows.
CLESPAN_OPERATION(paint_column, (const Src& labels), (const table& rows, std::string_view column),
                  whole_stack<float>, detail::paint_column, as_labels(labels), &rows, column);

/// The pixel that is nearest to each row's `z`, `y` and `x`, such as the label of the cell that a
/// spot lies in; NaN outside the image. Columns are needed for the axes that are longer than 1.
template <readable Src>
[[nodiscard]] std::vector<double> values_at(const Src& image, const table& points) {
  return detail::run_for_answer("values_at", detail::values_at, detail::spatial(image), &points);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/table_maps.ipp>
#endif
