#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/ops/measure/impl/extreme_positions.hpp>
#include <clespan/ops/measure/impl/intensity_properties.hpp>
#include <clespan/ops/measure/impl/order_statistics.hpp>
#include <clespan/ops/measure/impl/texture.hpp>

namespace clespan::detail {

CLESPAN_DECL intensity_properties::intensity_properties(const object_source& objects, table& out,
                                                        const std::string& name,
                                                        std::size_t channel,
                                                        std::span<const property> all_wanted,
                                                        const measure_options& options)
    : objects_(&objects),
      columns_{objects, out, name.empty() ? name : "_" + name},
      channel_(channel),
      all_wanted_(all_wanted),
      options_(&options) {}

CLESPAN_DECL const std::vector<label_statistics<3>>& intensity_properties::rows() {
  return made_once(rows_, [&] {
    return objects_->statistics({channel_}, objects_->type_of(channel_),
                                [](const object_part& part) { return part.channels[0]; });
  });
}

CLESPAN_DECL const std::vector<object_values>& intensity_properties::order_statistics(
    property first_wanted) {
  const auto find = [&](const object_part& part) {
    const sorted_intensities sorted(part.objects, part.channels[0]);
    std::vector columns(2 + options_->quantiles.size(), object_values(part.objects.count()));
    if (is_among(property::median_intensity, all_wanted_)) columns[0] = sorted.quantile(0.5);
    if (is_among(property::mad_intensity, all_wanted_)) columns[1] = sorted.median_deviation();
    for (std::size_t k = 2;
         k < columns.size() && is_among(property::quantile_intensity, all_wanted_); ++k)
      columns[k] = sorted.quantile(options_->quantiles[k - 2]);
    return columns;
  };
  return made_once(order_statistics_, [&] {
    return objects_->of_whole_objects(name_of(first_wanted), {channel_},
                                      2 + options_->quantiles.size(), find);
  });
}

CLESPAN_DECL void intensity_properties::add_textures() {
  const texture_options& texture = options_->texture;
  const auto own_range = [&] {
    const value_range own = objects_->finite_range(channel_);
    return std::array{own.least.real, own.greatest.real};
  };
  const std::array<double, 2> range = texture.range ? *texture.range : own_range();
  const auto find = [&](const object_part& part) {
    std::vector<object_values> columns(haralick_names.size());
    std::size_t at = 0;
    for (const float feature :
         measure_textures(part.objects, part.channels[0], texture.levels, texture.distance, range))
      columns[at++ % columns.size()].push_back(feature);
    return columns;
  };
  const auto columns =
      objects_->of_whole_objects("haralick", {channel_}, haralick_names.size(), find);
  for (std::size_t k = 0; k < columns.size(); ++k)
    columns_.add_all(text({"haralick_", haralick_names.at(k)}), columns[k]);
}

CLESPAN_DECL void intensity_properties::add_position(property which) {
  const auto in_box =
      objects_->of_whole_objects(name_of(which), {channel_}, 3, [&](const object_part& part) {
        return extremes_within_boxes(part.objects, part.channels[0],
                                     which == property::max_position);
      });
  columns_.add_for_axes(text({name_of(which), "_"}), [&](std::size_t i, std::size_t axis) {
    return static_cast<double>(rows()[i].bbox_min.at(axis)) + in_box[axis][i];
  });
}

CLESPAN_DECL void intensity_properties::add(property which) {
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
      const auto all = objects_->shapes(channel_);
      columns_.add("sum_distance_to_mass_center",
                   [&](size_t i) { return all[i].sum_distance_to_mass_center; });
      columns_.add("mean_distance_to_mass_center",
                   [&](size_t i) { return all[i].mean_distance_to_mass_center; });
      columns_.add("max_distance_to_mass_center",
                   [&](size_t i) { return all[i].max_distance_to_mass_center; });
      break;
    }
    case median_intensity:
    case mad_intensity:
      columns_.add_all(name_of(which), order_statistics(which)[which == mad_intensity ? 1 : 0]);
      break;
    case quantile_intensity:
      for (size_t k = 0; k < options_->quantiles.size(); ++k)
        columns_.add_all(text({"quantile_intensity_", options_->quantiles[k]}),
                         order_statistics(which)[2 + k]);
      break;
    case min_position:
    case max_position:
      add_position(which);
      break;
    default:
      add_textures();
  }
}

CLESPAN_DECL term intensity_properties::standardised(const object_part& part,
                                                     const array_ref& values) const {
  const pixel_type real =
      values.pixel_bytes() > 2 ? widest_real(part.objects.op) : pixel_type::float32;
  return (convert(values, real) - part.spread(means_, real)) * part.spread(scales_, real);
}

CLESPAN_DECL const object_values& intensity_properties::correlation_with(
    intensity_properties& other) {
  for (intensity_properties* each : {this, &other}) {
    for (std::size_t i = each->means_.size(); i < objects_->count(); ++i) {
      each->means_.push_back(each->rows()[i].mean_intensity);
      each->scales_.push_back(1 / each->rows()[i].standard_deviation_intensity);
    }
  }
  const auto multiply = [&](const object_part& part) {
    const term products =
        standardised(part, part.channels[0]) * other.standardised(part, part.channels[1]);
    return stored(part.objects.op, convert(products, pixel_type::float32));
  };
  return made_once(correlations_[other.channel_], [&] {
    object_values found;
    for (const auto& row :
         objects_->statistics({channel_, other.channel_}, pixel_type::float32, multiply))
      found.push_back(std::clamp(row.mean_intensity, -1.0, 1.0));
    return found;
  });
}

CLESPAN_DECL const term& intensity_properties::presence_level() {
  return made_once(presence_level_, [&] {
    return options_->thresholds.empty() ? objects_->otsu_level(channel_)
                                        : term(options_->thresholds[channel_]);
  });
}

CLESPAN_DECL object_values intensity_properties::share_within(intensity_properties& other) {
  if (objects_->count() == 0) return {};
  const term& level = other.presence_level();
  const pixel_type type = objects_->type_of(channel_);
  const auto within =
      objects_->statistics({channel_, other.channel_}, type, [&](const object_part& part) {
        return stored(part.objects.op, formula(type, "a ? b : 0",
                                               {term(part.channels[1]) > level, part.channels[0]}));
      });
  object_values shares;
  for (std::size_t i = 0; i < within.size(); ++i) {
    shares.push_back(
        rows()[i].sum_intensity == 0 ? 0 : within[i].sum_intensity / rows()[i].sum_intensity);
  }
  return shares;
}

CLESPAN_DECL void intensity_properties::add(property which, intensity_properties& other) {
  const object_columns onward{*objects_, columns_.out, columns_.ending + other.columns_.ending};
  const object_values& correlations = correlation_with(other);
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
