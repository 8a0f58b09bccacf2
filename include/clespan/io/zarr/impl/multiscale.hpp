#pragma once

// Finding an image and its axes in a store.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <clespan/io/impl/natural_order.hpp>
#include <clespan/io/zarr/impl/reader.hpp>

namespace clespan::detail {

/// One of a group's multiscales, or an array without any.
struct zarr_image {
  std::filesystem::path folder;
  std::size_t index = 0;
};

/// The folders in which a group that is no image keeps its images.
inline std::vector<std::filesystem::path> zarr_members(const zarr_node& node) {
  std::vector<std::filesystem::path> folders;
  const auto add = [&](const zarr_json& list) {
    for (const zarr_json& entry : list) {
      folders.push_back(path_below(
          node.folder, text_of(entry.is_object() ? member_of(entry, "path") : entry), node.folder));
    }
  };
  add(member_of(node.ome("plate"), "wells"));
  add(member_of(node.ome("well"), "images"));
  add(node.ome("labels"));
  if (folders.empty() && !node.ome("bioformats2raw.layout").is_null()) {
    add(zarr_node(node.folder / "OME").ome("series"));
  }
  if (!folders.empty()) return folders;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(node.folder, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (entry.is_directory(unreadable) && !name.starts_with('.') &&
        zarr_node(entry.path()).version != 0) {
      folders.push_back(entry.path());
    }
  }
  sort_naturally(folders);
  return folders;
}

inline void list_zarr_images(const zarr_node& node, std::vector<zarr_image>& images,
                             std::vector<std::filesystem::path>& above) {
  if (node.version == 0) node.refuse({"it is missing, or is no part of a Zarr store"});
  const std::size_t count = node.is_array ? 1 : node.ome("multiscales").size();
  for (std::size_t index = 0; index < count; ++index) images.push_back({node.folder, index});
  if (count > 0) return;
  std::error_code problem;
  const std::filesystem::path own = std::filesystem::canonical(node.folder, problem);
  if (std::find(above.begin(), above.end(), own) != above.end()) {
    node.refuse({"it is damaged: a group is listed twice, or within itself"});
  }
  above.push_back(own);
  for (const auto& folder : zarr_members(node)) list_zarr_images(zarr_node(folder), images, above);
}

inline char zarr_axis_name(const zarr_json& axis) {
  const std::string kind = text_of(member_of(axis, "type"));
  const std::string name = upper_case(text_of(axis.is_object() ? member_of(axis, "name") : axis));
  if (kind == "time" || name == "T" || name == "TIME") return 'T';
  if (kind == "channel" || name == "C" || name == "CHANNEL") return 'C';
  return name == "Z" || name == "Y" || name == "X" || name == "S" ? name[0] : '?';
}

/// Applies a list of scales and translations to the steps, and to the first pixel's place.
inline void transform_axes(const zarr_node& group, const zarr_json& owner, stored_axes& axes,
                           std::vector<double>& origin) {
  for (const zarr_json& change : member_of(owner, "coordinateTransformations")) {
    const std::string kind = text_of(member_of(change, "type"));
    if (kind == "identity") continue;
    const zarr_json& values = member_of(change, kind.c_str());
    const auto is_number = [](const zarr_json& value) { return value.is_number(); };
    if ((kind != "scale" && kind != "translation") || !values.is_array() ||
        values.size() != axes.size() || !std::all_of(values.begin(), values.end(), is_number)) {
      group.refuse({"its transformation ", in_quotes(kind), " is no scale or translation of ",
                    axes.size(), " axes"});
    }
    if (kind == "translation") origin.resize(axes.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const auto value = values.at(axis).get<double>();
      if (kind == "scale") axes[axis].step = axes[axis].step.value_or(1) * value;
      if (!origin.empty())
        origin[axis] = kind == "scale" ? origin[axis] * value : origin[axis] + value;
    }
  }
}

/// What a multiscale says of the axes of one of its levels.
inline void describe_level(const zarr_node& group, const zarr_json& multiscale,
                           const zarr_json& level, stored_axes& axes, image_info& facts) {
  zarr_json stated = member_of(multiscale, "axes");
  if (stated.is_null() && axes.size() == 5) stated = {"t", "c", "z", "y", "x"};  // before 0.3
  if (!stated.is_array() || stated.size() != axes.size()) {
    group.refuse(
        {"it is inconsistent: it names ", stated.size(), " axes, but its array has ", axes.size()});
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    axes[axis].name = zarr_axis_name(stated.at(axis));
    axes[axis].unit = text_of(member_of(stated.at(axis), "unit"));
  }
  std::vector<double> origin;
  transform_axes(group, level, axes, origin);
  transform_axes(group, multiscale, axes, origin);
  if (origin.empty()) return;
  image_placement& placement = facts.placement.emplace();
  const auto x =
      std::find_if(axes.begin(), axes.end(), [](const auto& own) { return own.name == 'X'; });
  for (std::size_t axis = 0; axis < axes.size() && x != axes.end(); ++axis) {
    const std::size_t place = std::string_view("ZYX").find(axes[axis].name);
    const double factor = picometres_in(axes[axis].unit) / picometres_in(x->unit);
    if (place < 3) placement.origin.at(place) = origin[axis] * (factor > 0 ? factor : 1);
  }
}

inline std::filesystem::path level_folder(const zarr_node& group, const zarr_json& level) {
  return path_below(group.folder, text_of(member_of(level, "path")), group.folder);
}

/// An array that was named itself has the axes that a group above it gives, or else its own.
inline void describe_array(const zarr_node& node, stored_axes& axes, image_info& facts) {
  std::error_code problem;
  const std::filesystem::path own = std::filesystem::canonical(node.folder, problem);
  for (std::filesystem::path above = own; above.has_relative_path();) {
    const zarr_node group(above = above.parent_path());
    if (group.version == 0) break;
    for (const zarr_json& multiscale : group.ome("multiscales")) {
      for (const zarr_json& level : member_of(multiscale, "datasets")) {
        if (!std::filesystem::equivalent(level_folder(group, level), own, problem)) continue;
        describe_level(group, multiscale, level, axes, facts);
        return;
      }
    }
  }
  const zarr_json& names = node.version == 3 ? member_of(node.own, "dimension_names")
                                             : member_of(node.attributes, "_ARRAY_DIMENSIONS");
  for (std::size_t axis = 0; names.is_array() && names.size() == axes.size() && axis < axes.size();
       ++axis) {
    axes[axis].name = zarr_axis_name(names.at(axis));
  }
}

inline std::shared_ptr<image_reader> open_zarr(const std::filesystem::path& path,
                                               const image_read_options& options) {
  std::vector<zarr_image> images;
  std::vector<std::filesystem::path> above;
  list_zarr_images(zarr_node(path), images, above);
  if (images.empty()) refuse_to_read(path, {"it is a Zarr group without an image"});
  require_index(path, "series", options.series, images.size());
  const zarr_image& image = images[options.series];
  const zarr_node group(image.folder);
  image_info facts;
  facts.series = images.size();
  const auto open = [&](const zarr_node& node, const auto& describe) {
    if (!node.is_array) node.refuse({"this level of the image is missing"});
    const zarr_array array = zarr_array_parser(node).array();
    require_fitting_keys(array);
    stored_axes axes;
    for (const std::size_t extent : array.extents) axes.push_back({'?', extent});
    describe(axes);
    return std::make_shared<zarr_reader>(path, array, axes, facts, options);
  };
  if (group.is_array)
    return open(group, [&](stored_axes& axes) { describe_array(group, axes, facts); });

  const zarr_json& all = group.ome("multiscales");
  const zarr_json& multiscale =
      all.is_array() && image.index < all.size() ? all.at(image.index) : all;
  const zarr_json& levels = member_of(multiscale, "datasets");
  if (!levels.is_array() || levels.empty())
    group.refuse({"it is damaged: its image has no levels"});
  require_index(path, "level", options.level, facts.levels = levels.size());
  const zarr_json& level = levels.at(options.level);
  return open(zarr_node(level_folder(group, level)),
              [&](stored_axes& axes) { describe_level(group, multiscale, level, axes, facts); });
}

}  // namespace clespan::detail
