#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/base/huge_pages.hpp>
#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/principal_axes.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>

namespace clespan::detail {

CLESPAN_DECL shape_record_format::shape_record_format(std::string_view name,
                                                      const pixel_size& pixel)
    : name_(name), pixel_(pixel) {
  for (const std::size_t axis : pixel.axes) spacing_[axis + 3 - pixel.rank] = pixel.steps[axis];
}

CLESPAN_DECL void shape_record_format::write_frame(const label_statistics<3>& row,
                                                   std::uint64_t* frame, const dims& origin) const {
  constexpr std::uint64_t longest = std::uint64_t{1} << 29U;
  const auto extents = row.bbox_extents();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (extents[axis] > longest) {
      fail<shape_error>({name_, ": label ", row.label, " spans ", extents[axis],
                         " pixels of an axis, but may span ", longest});
    }
    frame[2 - axis] = row.bbox_min[axis] - origin[axis];  // which may wrap around
  }
  for (std::size_t point = 0; point < 2; ++point) {
    const std::array<double, 3>& centre = point == 0 ? row.centroid : row.mass_center;
    const double unit = unit_of(row, centre);
    for (std::size_t axis = 0; axis < 3 && unit > 0; ++axis) {
      if (extents[axis] == 1) continue;
      const double step = spacing_[axis] / unit * 0x1p32;
      const double offset = (centre[axis] - static_cast<double>(row.bbox_min[axis])) * step;
      const std::size_t at = (3 * point) + 2 - axis;
      frame[3 + at] = static_cast<std::uint64_t>(step);
      // The half makes the kernel's division round to nearest.
      frame[9 + at] = static_cast<std::uint64_t>(static_cast<std::int64_t>(offset)) - (1U << 31U);
    }
  }
}

CLESPAN_DECL void shape_record_format::add(std::uint32_t* total, const std::uint32_t* part) {
  add_wide(total, part, 11, 3);
  for (std::size_t word = 33; word < words; ++word)
    total[word] = (std::max)(total[word], part[word]);
}

template <class Integer>
void shape_record_format::read_covariance(const std::uint32_t* record,
                                          extended_label_statistics<3>& row) const {
  const auto sum = [record](std::size_t field) {
    return label_record_format::sum_at<Integer>(record, field);
  };
  const auto area = static_cast<double>(row.area);
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      const Integer products = sum(i == j ? 3 + i : 5 + i + j);
      const auto spread =
          static_cast<double>((static_cast<Integer>(row.area) * products) - (sum(i) * sum(j)));
      row.covariance[2 - i][2 - j] = row.covariance[2 - j][2 - i] =
          spread / (area * area) * spacing_[2 - i] * spacing_[2 - j];
    }
  }
}

CLESPAN_DECL void shape_record_format::read_distances(const std::uint32_t* record,
                                                      extended_label_statistics<3>& row) const {
  const auto area = static_cast<double>(row.area);
  const double to_centroid = unit_of(row, row.centroid);
  row.sum_distance_to_centroid = to_centroid * label_record_format::real_sum_at(record, 9);
  row.mean_distance_to_centroid = row.sum_distance_to_centroid / area;
  row.max_distance_to_centroid = to_centroid * record[33];
  const double to_mass_center = unit_of(row, row.mass_center);
  row.sum_distance_to_mass_center = to_mass_center * label_record_format::real_sum_at(record, 10);
  row.mean_distance_to_mass_center = row.sum_distance_to_mass_center / area;
  row.max_distance_to_mass_center = to_mass_center * record[34];
}

CLESPAN_DECL void shape_record_format::read_axes(const std::uint32_t* record,
                                                 extended_label_statistics<3>& row) const {
  const auto extents = row.bbox_extents();
  const std::uint64_t longest = (std::max)({extents[0], extents[1], extents[2]});
  if (row.area < (std::uint64_t{1} << 31U) / longest) {
    read_covariance<std::int64_t>(record, row);
  } else {
    read_covariance<wide_integer>(record, row);
  }
  find_principal_axes(row, pixel_.axes, pixel_.rank);
}

CLESPAN_DECL double shape_record_format::unit_of(const label_statistics<3>& row,
                                                 const std::array<double, 3>& centre) const {
  double reach = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto first = static_cast<double>(row.bbox_min[axis]);
    const auto last = static_cast<double>(row.bbox_max[axis]);
    const double span =
        ((std::max)(centre[axis], last) - (std::min)(centre[axis], first)) * spacing_[axis];
    if (!std::isfinite(span)) return std::numeric_limits<double>::quiet_NaN();
    if (first < last) reach = (std::max)(reach, span);
  }
  return reach > 0 ? std::ldexp(1.0, std::ilogb(reach) - 29) : 0;
}

CLESPAN_DECL array_ref sum_shapes(const operation& op, const array_ref& ranks,
                                  const std::vector<std::uint64_t>& frames, bool with_background) {
  array_ref records =
      op.zeros(pixel_type::uint32,
               frames.size() / shape_record_format::frame_words * shape_record_format::words);
  const volume_extents size = op.volume_of(ranks);
  op.run(op.build({&kernels::shape_sums_cl}, measure_tiles::definitions()), "sum_shapes",
         measure_tiles::count(ranks.extents),
         {reads(ranks), size.width, size.height, size.depth, static_cast<cl_int>(with_background),
          reads(upload(op.line(), frames, op.name())), writes(records)});
  return records;
}

CLESPAN_DECL std::vector<extended_label_statistics<3>> measure_shapes(const operation& op,
                                                                      const label_index& index,
                                                                      const array_ref* intensity,
                                                                      const pixel_size& pixel,
                                                                      bool with_background) {
  const shape_record_format shapes(op.name(), pixel);
  if (index.labels().size() == 0) return {};
  const std::size_t first_rank = with_background && index.has_background() ? 0 : 1;
  std::vector<extended_label_statistics<3>> rows;
  rows.reserve(index.count() + 1 - first_rank);
  extended_label_statistics<3>* const places = rows.data();
  prefer_huge_pages(places, rows.capacity() * sizeof(*places));
  const array_ref ranks = index.ranks();
  const array_ref& values = intensity != nullptr ? *intensity : ranks;
  const label_record_format format(values.type);
  std::vector<std::uint64_t> frames((index.count() + 1) * shape_record_format::frame_words);
  const dims origin(3);
  const double voxel_volume = pixel.volume();
  const auto begin_row = [&](std::size_t rank, const std::uint32_t* record) {
    if (rank < first_rank) return;
    extended_label_statistics<3>& row = places[rank - first_rank];
    if (intensity != nullptr) {
      format.read_extended(record, row);
    } else {
      format.read_geometry(record, row);
    }
    row.voxel_volume = voxel_volume;
    shapes.write_frame(row, &frames[rank * shape_record_format::frame_words], origin);
  };
  for_records_in_parallel(
      op, sum_by_rank(op, index, ranks, values, with_background), format.words(), begin_row,
      [&](std::size_t count) { rows.resize(count - first_rank); }, 2);

  const array_ref records = sum_shapes(op, ranks, frames, with_background);
  const auto end_row = [&](std::size_t rank, const std::uint32_t* record) {
    if (rank < first_rank) return;
    shapes.read_distances(record, rows[rank - first_rank]);
    if (intensity != nullptr) shapes.read_axes(record, rows[rank - first_rank]);
  };
  for_records_in_parallel(op, records, shape_record_format::words, end_row, [](std::size_t) {}, 3);
  return rows;
}

}  // namespace clespan::detail
