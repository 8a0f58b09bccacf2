#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/host_values.hpp>
#include <clespan/engines/label_index.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/ops/measure/table_maps.hpp>

namespace clespan::detail {

/// Takes the ids by rank, and the pairs of a rank and one of its rows. Returns what to paint by
/// rank.
using row_painter = function_ref<std::vector<double>(
    const std::vector<double>&, std::span<const std::pair<std::size_t, std::size_t>>)>;

CLESPAN_DECL void paint_rows(call& call, const table& rows, row_painter values_by_rank) {
  call.needs_whole_image();
  const std::span<const double> labels = rows.numbers("label");
  std::vector<std::vector<std::size_t>> rows_of_frames(call.frames());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const double frame = call.has_frames() ? rows.numbers("frame")[row] : 0;
    if (frame >= 0 && frame < static_cast<double>(call.frames()))
      rows_of_frames[static_cast<std::size_t>(frame)].push_back(row);
  }
  std::size_t frame = 0;
  call.for_each_frame([&](const array_ref& src, const array_ref& dst) {
    const label_index index(call.op, src);
    const std::vector<double> ids = download_numbers(call.op, index.ids());
    std::vector<std::pair<std::size_t, std::size_t>> matches;
    for (const std::size_t row : rows_of_frames[frame++]) {
      const auto found = std::lower_bound(ids.begin() + 1, ids.end(), labels[row]);
      if (found != ids.end() && *found == labels[row])
        matches.emplace_back(found - ids.begin(), row);
    }
    index.paint(upload_numbers(call.op, values_by_rank(ids, matches), dst.type), dst);
  });
}

CLESPAN_DECL void keep_listed_labels(call& call, const table* rows, label_ids ids) {
  paint_rows(call, *rows, [&](const std::vector<double>& own_ids, auto matches) {
    std::vector<double> kept(own_ids.size());
    for (const auto& [rank, row] : matches) kept[rank] = own_ids[rank];
    double highest = 0;
    for (double& id : kept) {
      if (id != 0) highest = id = ids == label_ids::keep ? id : highest + 1;
    }
    require_label_fits(call.op, static_cast<std::uint64_t>(highest), call.dst_type());
    return kept;
  });
}

CLESPAN_DECL void paint_column(call& call, const table* rows, std::string_view column) {
  const std::span<const double> numbers = rows->numbers(column);
  paint_rows(call, *rows, [&](const std::vector<double>& ids, auto matches) {
    std::vector<double> values(ids.size(), std::numeric_limits<double>::quiet_NaN());
    std::vector<bool> is_set(ids.size());
    values[0] = 0;
    for (const auto& [rank, row] : matches) {
      if (is_set[rank])
        fail<argument_error>({call.op.name(), ": label ", ids[rank],
                              " has several rows; filter the table to one image"});
      is_set[rank] = true;
      values[rank] = numbers[row];
    }
    return values;
  });
}

CLESPAN_DECL std::vector<double> values_at(call& call, const table* points) {
  call.needs_whole_image();
  const dims& extents = call.extents();
  std::vector<std::int64_t> places(points->rows());
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const std::string_view name = std::string_view("zyx").substr(axis + 3 - extents.size(), 1);
    if (extents[axis] == 1 && !points->has(name)) continue;
    const std::span<const double> positions = points->numbers(name);
    for (std::size_t row = 0; row < places.size(); ++row) {
      const double index = std::floor(positions[row] + 0.5);
      const bool is_inside =
          places[row] >= 0 && index >= 0 && index < static_cast<double>(extents[axis]);
      places[row] = is_inside ? (places[row] * static_cast<std::int64_t>(extents[axis])) +
                                    static_cast<std::int64_t>(index)
                              : -1;
    }
  }
  std::vector<double> values(places.size());
  if (!places.empty() && call.src().size() > 0) {
    const term inside =
        formula(pixel_type::int64, "max(a, 0L)", {upload(call.op.line(), places, call.op.name())});
    values = download_numbers(call.op, pixels_at(call.src(), inside));
  }
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (places[row] < 0) values[row] = std::numeric_limits<double>::quiet_NaN();
  }
  return values;
}

}  // namespace clespan::detail
