#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/engines/scatter.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/measure/host_values.hpp>
#include <clespan/ops/measure/record_reader.hpp>
#include <clespan/ops/measure/shape_sums.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan {

/// The choices of the maps of distances to the centroid.
struct extension_options {
  voxel_spacing spacing{};
};

namespace detail {

struct area_painter {
  void operator()(const operation& /*op*/, const label_index& index, const array_ref& dst) const;
};

enum class intensity_column : std::uint8_t { minimum, maximum, mean, deviation };

struct intensity_painter {
  array_ref intensity;
  intensity_column column;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

template <class T, class Src, class Labels, class... Dst>
auto intensity_map(std::string_view name, intensity_column column, const Src& src,
                   const Labels& labels, const Dst&... dst) {
  require_labels_and_intensity<Labels, Src>();
  return per_object<T>(name, labels, intensity_painter{ref_of(src), column}, dst...);
}

enum class extension : std::uint8_t { mean, maximum, ratio };

struct extension_painter {
  extension column;
  extension_options options;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

/// A column of a table, with each row's label.
struct column_painter {
  template <class Table, class Column>
  column_painter(const Table& table, const Column& column) {
    for (const auto& row : table) {
      ids.push_back(static_cast<std::uint64_t>(row.label));
      if constexpr (std::is_member_object_pointer_v<Column>) {
        values.push_back(static_cast<double>(row.*column));
      } else if constexpr (std::is_member_function_pointer_v<Column>) {
        values.push_back(static_cast<double>((row.*column)()));
      } else {
        values.push_back(static_cast<double>(column(row)));
      }
    }
  }

  std::vector<std::uint64_t> ids;
  std::vector<double> values;

  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

array_ref read_map_values(const array_ref& map, const array_ref& labels,
                          const sized_output& output);

}  // namespace detail

/// Gives each object's pixels their number, in `dst` or a new array of uint64. In this map and the
/// others the background is 0. All throw shape_error if the shapes differ, and argument_error for a
/// label that is negative or above 2^32 - 1.
template <readable Labels, writable... Dst>
[[nodiscard]] auto pixel_count_map(const Labels& labels, Dst&&... dst) {
  return detail::per_object<std::uint64_t>("pixel_count_map", labels, detail::area_painter(),
                                           dst...);
}

/// Each object's least intensity, without NaN, in `dst` or a new array of `src`'s type.
template <readable Src, readable Labels, writable... Dst>
[[nodiscard]] auto minimum_intensity_map(const Src& src, const Labels& labels, Dst&&... dst) {
  return detail::intensity_map<detail::pixel_of<Src>>(
      "minimum_intensity_map", detail::intensity_column::minimum, src, labels, dst...);
}

/// Each object's greatest intensity, without NaN, in `dst` or a new array of `src`'s type.
template <readable Src, readable Labels, writable... Dst>
[[nodiscard]] auto maximum_intensity_map(const Src& src, const Labels& labels, Dst&&... dst) {
  return detail::intensity_map<detail::pixel_of<Src>>(
      "maximum_intensity_map", detail::intensity_column::maximum, src, labels, dst...);
}

/// Each object's mean intensity, in `dst` or a new array of reals.
template <readable Src, readable Labels, writable... Dst>
[[nodiscard]] auto mean_intensity_map(const Src& src, const Labels& labels, Dst&&... dst) {
  return detail::intensity_map<detail::real_for<Src>>(
      "mean_intensity_map", detail::intensity_column::mean, src, labels, dst...);
}

/// Each object's population standard deviation, in `dst` or a new array of reals.
template <readable Src, readable Labels, writable... Dst>
[[nodiscard]] auto standard_deviation_intensity_map(const Src& src, const Labels& labels,
                                                    Dst&&... dst) {
  return detail::intensity_map<detail::real_for<Src>>(
      "standard_deviation_intensity_map", detail::intensity_column::deviation, src, labels, dst...);
}

/// The mean distance of each object's pixels from its centroid.
template <readable Labels, writable Dst>
void mean_extension_map(const Labels& labels, Dst&& dst, const extension_options& options = {}) {
  detail::per_object<void>("mean_extension_map", labels,
                           detail::extension_painter{detail::extension::mean, options}, dst);
}
/// As above, into new floats.
template <readable Labels>
[[nodiscard]] auto mean_extension_map(const Labels& labels, const extension_options& options = {}) {
  return detail::per_object<float>("mean_extension_map", labels,
                                   detail::extension_painter{detail::extension::mean, options});
}

/// The greatest distance of each object's pixels from its centroid.
template <readable Labels, writable Dst>
void maximum_extension_map(const Labels& labels, Dst&& dst, const extension_options& options = {}) {
  detail::per_object<void>("maximum_extension_map", labels,
                           detail::extension_painter{detail::extension::maximum, options}, dst);
}
/// As above, into new floats.
template <readable Labels>
[[nodiscard]] auto maximum_extension_map(const Labels& labels,
                                         const extension_options& options = {}) {
  return detail::per_object<float>("maximum_extension_map", labels,
                                   detail::extension_painter{detail::extension::maximum, options});
}

/// maximum_extension_map() over mean_extension_map(); NaN for a single pixel.
template <readable Labels, writable Dst>
void extension_ratio_map(const Labels& labels, Dst&& dst, const extension_options& options = {}) {
  detail::per_object<void>("extension_ratio_map", labels,
                           detail::extension_painter{detail::extension::ratio, options}, dst);
}
/// As above, into new floats.
template <readable Labels>
[[nodiscard]] auto extension_ratio_map(const Labels& labels,
                                       const extension_options& options = {}) {
  return detail::per_object<float>("extension_ratio_map", labels,
                                   detail::extension_painter{detail::extension::ratio, options});
}

/// Paints a column of a table, whose rows have a member `label`, onto the objects. `column` is a
/// pointer to a member of the rows, or a function of a row. Objects with no row get 0, and of
/// several rows the last counts.
template <readable Labels, class Table, writable Dst, class Column>
void parametric_map(const Labels& labels, const Table& table, Dst&& dst, const Column& column) {
  detail::per_object<void>("parametric_map", labels, detail::column_painter(table, column), dst);
}
/// As above, into new floats.
template <readable Labels, class Table, class Column>
[[nodiscard]] auto parametric_map(const Labels& labels, const Table& table, const Column& column) {
  return detail::per_object<float>("parametric_map", labels, detail::column_painter(table, column));
}

/// For each id from 0 to the highest, `map` at the label's first pixel, or 0 if it does not occur,
/// into `dst` or a new vector of `map`'s type. Throws as flag_existing_labels() does.
template <readable Map, readable Labels, writable... Dst>
[[nodiscard]] auto read_map_values(const Map& map, const Labels& labels, Dst&&... dst) {
  detail::require_labels_and_intensity<Labels, Map>();
  return detail::with_sized_output<detail::pixel_of<Map>, 1>(
      [&](const detail::sized_output& output) {
        return detail::read_map_values(detail::ref_of(map), detail::ref_of(labels), output);
      },
      dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/maps.ipp>
#endif
