#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/impl/intensity_properties.hpp>
#include <clespan/ops/measure/impl/shape_properties.hpp>
#include <clespan/ops/measure/objects.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_measurable(std::string_view name, property which, std::size_t dimensions,
                                     std::size_t channels) {
  using enum property;
  const auto is_among = [which](std::initializer_list<property> some) {
    return std::find(some.begin(), some.end(), which) != some.end();
  };
  const auto refuse = [&](std::string_view need, std::size_t given, std::string_view advice = {}) {
    fail<argument_error>(
        {name, ": ", name_of(which), " needs ", need, ", but there are ", given, advice});
  };
  if (dimensions != 2 && is_among({orientation, moments_hu, perimeter, perimeter_crofton,
                                   circularity, feret_diameter_min})) {
    refuse("2 axes longer than 1", dimensions,
           dimensions == 3 ? "; a volume has surface_area, sphericity and axis_directions" : "");
  }
  if (dimensions != 3 && is_among({surface_area, sphericity})) {
    refuse("3 axes longer than 1", dimensions,
           dimensions == 2 ? "; a plane has perimeter_crofton and circularity" : "");
  }
  if (dimensions < 2 && is_among({area_convex, solidity, feret_diameter_max}))
    refuse("2 or 3 axes longer than 1", dimensions);
  if (which >= pearson && channels < 2) refuse("2 channels", channels);
  if (which >= min_intensity && channels == 0) refuse("an intensity image", channels);
}

CLESPAN_DECL void require_valid(std::string_view name, const measure_options& options,
                                std::size_t channels) {
  for (const double share : options.quantiles) {
    if (std::isnan(share) || share < 0 || share > 1)
      fail<argument_error>({name, ": a quantile is ", share, ", but must be from 0 to 1"});
  }
  const auto& [levels, distance, range] = options.texture;
  if (levels < 2 || levels > 64)
    fail<argument_error>({name, ": texture.levels is ", levels, ", but must be from 2 to 64"});
  if (distance < 1)
    fail<argument_error>({name, ": texture.distance is ", distance, ", but must be at least 1"});
  if (range && (!std::isfinite((*range)[1] - (*range)[0]) || (*range)[1] <= (*range)[0])) {
    fail<argument_error>({name, ": texture.range must be finite and rise, but is ", (*range)[0],
                          " to ", (*range)[1]});
  }
  if (!options.thresholds.empty() && options.thresholds.size() != channels) {
    fail<argument_error>({name, ": there are ", channels, " channels, but ",
                          options.thresholds.size(), " thresholds"});
  }
}

/// Of plain buffers.
CLESPAN_DECL table measure_one_image(const operation& op, const array_ref& labels,
                                     const std::vector<channel>& channels,
                                     std::span<const array_ref> images,
                                     std::span<const property> properties,
                                     const measure_options& options) {
  const labelled_objects objects(op, labels, options.spacing);
  for (const property which : properties)
    require_measurable(op.name(), which, objects.dimensions(), channels.size());
  table out;
  const std::vector<double> ids = download_numbers(op, objects.index.ids());
  out.add("label", {ids.begin() + 1, ids.end()});
  shape_properties shapes(objects, out, properties);
  std::vector<intensity_properties> intensities;
  intensities.reserve(channels.size());
  for (std::size_t i = 0; i < channels.size(); ++i) {
    intensities.emplace_back(
        objects, out, access::state(channels[i]).first, images[i],
        options.thresholds.empty() ? std::nullopt : std::optional(options.thresholds[i]));
  }
  for (auto next = properties.begin(); next != properties.end(); ++next) {
    if (std::find(properties.begin(), next, *next) != next) continue;
    if (*next < property::min_intensity) shapes.add(*next);
    for (std::size_t i = 0; i < channels.size() && *next >= property::min_intensity; ++i) {
      if (*next < property::pearson) intensities[i].add(*next, options);
      for (std::size_t j = i + 1; j < channels.size() && *next >= property::pearson; ++j)
        intensities[i].add(*next, intensities[j]);
    }
  }
  return out;
}

CLESPAN_DECL table measure_objects(std::string_view name, const term& labels,
                                   const std::vector<channel>& channels,
                                   const std::vector<property>& properties,
                                   const measure_options& options) {
  require_valid(name, options, channels.size());
  table out;
  const auto measure = [&](call& user) {
    user.needs_whole_image();
    std::vector<array_ref> images;
    images.reserve(channels.size());
    for (const channel& each : channels)
      images.push_back(user.input_like_src("a channel", access::state(each).second));
    for (std::size_t frame = 0; frame < user.frames(); ++frame) {
      std::vector<array_ref> own = images;
      for (array_ref& image : own) image = user.frame_of(image, frame);
      table rows = measure_one_image(user.op, user.frame_of(user.src(), frame), channels, own,
                                     properties, options);
      if (user.has_frames()) rows.tag("frame", static_cast<double>(frame));
      frame == 0 ? out = std::move(rows) : out.append(rows);
    }
  };
  run_body(name, {&labels}, nullptr, labels.type(), function_ref<void(call&)>(measure));
  return out;
}

}  // namespace clespan::detail
