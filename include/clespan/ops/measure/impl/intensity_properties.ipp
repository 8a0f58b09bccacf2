#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <clespan/engines/otsu.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/measure/impl/intensity_properties.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>
#include <clespan/ops/measure/impl/texture.hpp>

namespace clespan::detail {

CLESPAN_DECL intensity_properties::intensity_properties(const labelled_objects& objects, table& out,
                                                        const std::string& name, array_ref values,
                                                        std::optional<double> threshold)
    : objects_(&objects),
      columns_{objects, out, name.empty() ? name : "_" + name},
      values_(std::move(values)),
      threshold_(threshold) {}

CLESPAN_DECL const std::vector<label_statistics<3>>& intensity_properties::rows() {
  return made_once(rows_, [&] { return objects_->statistics(values_); });
}

CLESPAN_DECL const sorted_intensities& intensity_properties::sorted() {
  return made_once(sorted_, [&] { return sorted_intensities(*objects_, values_); });
}

CLESPAN_DECL void intensity_properties::add(property which, const measure_options& options) {
  using enum property;
  using row = label_statistics<3>;
  using std::size_t;
  const auto add = [&](double row::* field) {
    columns_.add(name_of(which), [&](size_t i) { return rows()[i].*field; });
  };
  switch (which) {
    case min_intensity:
      add(&row::min_intensity);
      break;
    case max_intensity:
      add(&row::max_intensity);
      break;
    case sum_intensity:
      add(&row::sum_intensity);
      break;
    case mean_intensity:
      add(&row::mean_intensity);
      break;
    case standard_deviation_intensity:
      add(&row::standard_deviation_intensity);
      break;
    case mass_center:
      columns_.add_for_axes("mass_center_",
                            [&](size_t i, size_t axis) { return rows()[i].mass_center.at(axis); });
      break;
    case distance_to_mass_center: {
      const auto all =
          measure_shapes(objects_->op, objects_->index, &values_, objects_->pixel, false);
      columns_.add("sum_distance_to_mass_center",
                   [&](size_t i) { return all[i].sum_distance_to_mass_center; });
      columns_.add("mean_distance_to_mass_center",
                   [&](size_t i) { return all[i].mean_distance_to_mass_center; });
      columns_.add("max_distance_to_mass_center",
                   [&](size_t i) { return all[i].max_distance_to_mass_center; });
      break;
    }
    case median_intensity:
      columns_.add_all(name_of(which), sorted().quantile(0.5));
      break;
    case mad_intensity:
      columns_.add_all(name_of(which), sorted().median_deviation());
      break;
    case quantile_intensity:
      for (const double share : options.quantiles)
        columns_.add_all(text({"quantile_intensity_", share}), sorted().quantile(share));
      break;
    default:
      const auto& [levels, distance, range] = options.texture;
      const std::vector<float> features =
          measure_textures(*objects_, values_, levels, distance, range);
      for (size_t k = 0; k < haralick_names.size(); ++k) {
        columns_.add(text({"haralick_", haralick_names.at(k)}),
                     [&](size_t i) { return double{features[(i * haralick_names.size()) + k]}; });
      }
  }
}

CLESPAN_DECL term intensity_properties::standardised() {
  const pixel_type real =
      values_.pixel_bytes() > 2 ? widest_real(objects_->op) : pixel_type::float32;
  object_values means;
  object_values scales;
  for (const label_statistics<3>& row : rows()) {
    means.push_back(row.mean_intensity);
    scales.push_back(1 / row.standard_deviation_intensity);
  }
  return (convert(values_, real) - objects_->spread(means, real)) * objects_->spread(scales, real);
}

CLESPAN_DECL object_values intensity_properties::correlation_with(intensity_properties& other) {
  if (objects_->count() == 0) return {};
  const array_ref products =
      stored(objects_->op, convert(standardised() * other.standardised(), pixel_type::float32));
  object_values found;
  for (const label_statistics<3>& row : objects_->statistics(products))
    found.push_back(std::clamp(row.mean_intensity, -1.0, 1.0));
  return found;
}

CLESPAN_DECL object_values intensity_properties::share_within(const intensity_properties& other) {
  if (objects_->count() == 0) return {};
  const operation& op = objects_->op;
  const term is_present =
      term(other.values_) >
      (other.threshold_ ? term(*other.threshold_) : term(otsu_levels(op, other.values_)));
  const auto within =
      objects_->statistics(stored(op, formula(values_.type, "a ? b : 0", {is_present, values_})));
  object_values shares;
  for (std::size_t i = 0; i < within.size(); ++i) {
    shares.push_back(
        rows()[i].sum_intensity == 0 ? 0 : within[i].sum_intensity / rows()[i].sum_intensity);
  }
  return shares;
}

CLESPAN_DECL void intensity_properties::add(property which, intensity_properties& other) {
  const object_columns onward{*objects_, columns_.out, columns_.ending + other.columns_.ending};
  const object_values correlations = correlation_with(other);
  if (which == property::pearson) {
    onward.add_all("pearson", correlations);
    return;
  }
  onward.add_all("manders", share_within(other));
  object_columns{*objects_, columns_.out, other.columns_.ending + columns_.ending}.add_all(
      "manders", other.share_within(*this));
  onward.add("manders_overlap", [&](std::size_t i) {
    const label_statistics<3>& a = rows()[i];
    const label_statistics<3>& b = other.rows()[i];
    const double deviations = a.standard_deviation_intensity * b.standard_deviation_intensity;
    return ((deviations == 0 ? 0 : correlations[i] * deviations) +
            (a.mean_intensity * b.mean_intensity)) /
           (std::hypot(a.mean_intensity, a.standard_deviation_intensity) *
            std::hypot(b.mean_intensity, b.standard_deviation_intensity));
  });
}

}  // namespace clespan::detail
