#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan {

/// The choices of the maps of distances to the centroid.
struct extension_options {
  voxel_spacing spacing{};  ///< The unit of the distances.
};

namespace detail {

enum class intensity_column : std::uint8_t { minimum, maximum, mean, deviation };
enum class extension : std::uint8_t { mean, maximum, ratio };

struct labeled_value {
  std::uint64_t label;
  double value;
};

void pixel_count_map(call& call);
void intensity_map(call& call, const term& labels, intensity_column column);
void extension_map(call& call, extension column, const extension_options& options);
void parametric_map(call& call, const std::vector<labeled_value>& rows);
void read_map_values(call& call, const term& labels);

template <class Table, class Column>
std::vector<labeled_value> column_of(const Table& table, const Column& column) {
  std::vector<labeled_value> rows;
  for (const auto& row : table) {
    const auto label = static_cast<std::uint64_t>(row.label);
    if constexpr (std::is_member_object_pointer_v<Column>) {
      rows.push_back({label, static_cast<double>(row.*column)});
    } else if constexpr (std::is_member_function_pointer_v<Column>) {
      rows.push_back({label, static_cast<double>((row.*column)())});
    } else {
      rows.push_back({label, static_cast<double>(column(row))});
    }
  }
  return rows;
}

}  // namespace detail

/// Gives each object's pixels their number. In this map and the others the background is 0. All
/// throw shape_error if the shapes differ, and argument_error for a label that is negative or above
/// 2^32 - 1.
CLESPAN_OPERATION(pixel_count_map, (const Src& labels), (), returns<std::uint64_t>,
                  detail::pixel_count_map, as_labels(labels));

/// Each object's least intensity, without NaN.
CLESPAN_OPERATION(minimum_intensity_map, (const Src& src, const readable_or_frames auto& labels),
                  (), returns<pixel_of<Src>>, detail::intensity_map, src, labels_of<Src>(labels),
                  intensity_column::minimum);

/// Each object's greatest intensity, without NaN.
CLESPAN_OPERATION(maximum_intensity_map, (const Src& src, const readable_or_frames auto& labels),
                  (), returns<pixel_of<Src>>, detail::intensity_map, src, labels_of<Src>(labels),
                  intensity_column::maximum);

/// Each object's mean intensity.
CLESPAN_OPERATION(mean_intensity_map, (const Src& src, const readable_or_frames auto& labels), (),
                  returns<real_for<Src>>, detail::intensity_map, src, labels_of<Src>(labels),
                  intensity_column::mean);

/// Each object's population standard deviation.
CLESPAN_OPERATION(standard_deviation_intensity_map,
                  (const Src& src, const readable_or_frames auto& labels), (),
                  returns<real_for<Src>>, detail::intensity_map, src, labels_of<Src>(labels),
                  intensity_column::deviation);

/// The mean distance of each object's pixels from its centroid.
CLESPAN_OPERATION(mean_extension_map, (const Src& labels), (const extension_options& options = {}),
                  returns<float>, detail::extension_map, as_labels(labels), extension::mean,
                  options);

/// The greatest distance of each object's pixels from its centroid.
CLESPAN_OPERATION(maximum_extension_map, (const Src& labels),
                  (const extension_options& options = {}), returns<float>, detail::extension_map,
                  as_labels(labels), extension::maximum, options);

/// maximum_extension_map() over mean_extension_map(); NaN for a single pixel.
CLESPAN_OPERATION(extension_ratio_map, (const Src& labels), (const extension_options& options = {}),
                  returns<float>, detail::extension_map, as_labels(labels), extension::ratio,
                  options);

/// Paints a column of a table, whose rows have a member `label`, onto the objects. `column` is a
/// pointer to a member of the rows, or a function of a row. Objects with no row get 0, and of
/// several rows the last counts.
CLESPAN_FORMS(parametric_map, (readable Src, class Table, class Column),
              (const Src& labels, const Table& table), (const Column& column), returns<float>,
              detail::parametric_map, as_labels(labels), column_of(table, column));
CLESPAN_EXPLAIN_MISTAKES(parametric_map);

/// For each id from 0 to the highest, `map` at the label's first pixel, or 0 if it does not occur.
/// Throws as flag_existing_labels() does.
CLESPAN_OPERATION(read_map_values, (const Src& map, const readable_or_frames auto& labels), (),
                  returns<pixel_of<Src>, 1>, detail::read_map_values, map, labels_of<Src>(labels));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/maps.ipp>
#endif
