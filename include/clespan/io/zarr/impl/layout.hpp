#pragma once

// The arrays and the metadata of an OME-Zarr image that is to be written.

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/io/impl/ordered_pixels.hpp>
#include <clespan/io/zarr/impl/multiscale.hpp>

namespace clespan::detail {

inline std::string json_text(const zarr_json& value) {
  return value.dump(2, ' ', true, zarr_json::error_handler_t::replace);
}

inline void write_json(const std::filesystem::path& path, const zarr_json& value) {
  write_file(path, json_text(value) + "\n");
}

/// Makes a folder a group, or gives a group new attributes of OME's. It keeps all others.
inline void write_zarr_group(const zarr_node& old, int version, const zarr_json& ome) {
  zarr_json attributes = old.attributes.is_object() ? old.attributes : zarr_json::object();
  if (version == 2) {
    attributes.update(ome);
    write_json(old.folder / ".zgroup", {{"zarr_format", 2}});
    write_json(old.folder / ".zattrs", attributes);
    return;
  }
  if (!attributes["ome"].is_object()) attributes["ome"] = {{"version", "0.5"}};
  attributes["ome"].update(ome);
  write_json(old.folder / "zarr.json",
             {{"zarr_format", 3}, {"node_type", "group"}, {"attributes", attributes}});
}

struct zarr_level {
  zarr_array array;
  dims factor;  // by which it is smaller than the level before, along each axis
  dims total;   // and than the first
};

class zarr_layout {
 public:
  /// Labels take the version, the axes and the levels of the `image` that they lie on, and unless
  /// they have their own, its spacing and origin.
  zarr_layout(const image_plan& plan, const std::optional<zarr_node>& image)
      : version(image ? image->version : plan.zarr.version),
        plan_(&plan),
        calibration_(plan.calibration),
        placement_(plan.placement),
        is_labels_(image) {
    if (version != 2 && version != 3)
      plan.refuse<argument_error>({".zarr.version is 2 or 3, not ", version});
    if (plan.has('C') && plan.has('S'))
      plan.refuse<shape_error>({"OME-Zarr has channels or colours, not both"});
    const std::vector<image_info> below = image ? levels_below(*image) : std::vector<image_info>();
    const std::string wanted = image ? axes_below(*image, below.front()) : plan.axes;
    const std::size_t count = plan.zarr.levels > 0 ? plan.zarr.levels : below.size();
    if (count > 32) plan.refuse<argument_error>({".zarr.levels is ", count, ", but at most 32"});
    for (const char name : std::string_view(plan.has('S') ? "TSZYX" : "TCZYX")) {
      if (wanted.find(name) != std::string::npos) axes += name;
    }
    if (image) inherit_place(below.front());
    const dims ones(axes.size(), 1);
    levels.push_back({array_for(axis_order(plan, axes).extents()), ones, ones});
    while (count > 0 ? levels.size() < count : !fits_screen(levels.back().array.extents))
      add_level(levels.size() < below.size() ? &below[levels.size()].shape : nullptr);
  }

  /// Puts the arrays into a folder.
  void place_in(const std::filesystem::path& folder) {
    for (std::size_t level = 0; level < levels.size(); ++level)
      levels[level].array.folder = folder / text({level});
  }

  void write_metadata(const std::filesystem::path& folder, std::string_view name,
                      bool by_mode) const {
    zarr_json multiscale{
        {"name", name}, {"axes", axes_json()}, {"type", by_mode ? "mode" : "mean"}};
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const zarr_array& array = levels[level].array;
      write_json(array.folder / (version == 2 ? ".zarray" : "zarr.json"),
                 version == 2 ? second_json(array) : third_json(array));
      multiscale["datasets"].push_back(
          {{"path", text({level})}, {"coordinateTransformations", transforms_of(levels[level])}});
    }
    zarr_json labels{{"source", {{"image", "../../"}}}};
    if (version == 2) multiscale["version"] = labels["version"] = "0.4";
    zarr_json ome{{"multiscales", zarr_json::array({multiscale})}};
    if (is_labels_) ome["image-label"] = labels;
    write_zarr_group(zarr_node(folder), version, ome);
  }

  int version;
  std::string axes;
  std::vector<zarr_level> levels;

 private:
  /// The image's levels, from the one of the labels' shape on.
  [[nodiscard]] std::vector<image_info> levels_below(const zarr_node& image) const {
    if (facts(plan_->type).is_real)
      plan_->refuse<argument_error>({"labels are integers, not ", name_of(plan_->type)});
    const shape<3> own{plan_->extent('Z'), plan_->extent('Y'), plan_->extent('X')};
    const image_info full = open_zarr(image.folder, {})->info;
    std::vector<image_info> found;
    for (std::size_t level = 0; level < full.levels; ++level) {
      image_info info = level == 0 ? full : open_zarr(image.folder, {.level = level})->info;
      if (!found.empty() || info.shape == own) found.push_back(std::move(info));
    }
    if (found.empty()) {
      plan_->refuse<shape_error>({"the labels have the shape ", dims_of(own),
                                  ", but the image has ", dims_of(full.shape),
                                  ", and no level like them"});
    }
    return found;
  }

  [[nodiscard]] std::string axes_below(const zarr_node& image, const image_info& level) const {
    std::string names;
    for (const zarr_json& axis : member_of(image.ome("multiscales").front(), "axes"))
      names += zarr_axis_name(axis);
    if (names.empty()) names = "TCZYX";  // before OME-Zarr 0.3
    if (plan_->extent('T') != level.time_points) {
      plan_->refuse<shape_error>({"the labels have ", plan_->extent('T'),
                                  " time points, but the image has ", level.time_points});
    }
    if (plan_->has('S') || (plan_->extent('C') > 1 && plan_->extent('C') != level.channels))
      plan_->refuse<shape_error>({"labels have one channel, or as many as the image"});
    if (!names.ends_with("YX"))
      plan_->refuse<shape_error>({"the image's axes, ", names, ", do not end in Y and X"});
    return names;
  }

  void inherit_place(const image_info& level) {
    if (!placement_) placement_ = level.placement;
    if (calibration_.known != image_calibration().known) return;
    calibration_.unit = level.unit;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      calibration_.steps.at(axis) = level.spacing[axis];
      calibration_.known.at(axis) = level.spacing.is_known(axis);
    }
  }

  /// Among z, y and x, or npos.
  [[nodiscard]] std::size_t place_of(std::size_t axis) const {
    return std::string_view("ZYX").find(axes[axis]);
  }

  [[nodiscard]] double step_of(std::size_t axis) const {
    return place_of(axis) < 3 ? calibration_.steps.at(place_of(axis)) : 1;
  }

  static bool fits_screen(const dims& extents) {
    return (std::max)(extents.back(), extents[extents.size() - 2]) <= 256;
  }

  [[nodiscard]] zarr_array array_for(const dims& extents) const {
    const zarr_options& asked = plan_->zarr;
    const bool has_shards = asked.shard != shape<3>();
    if (has_shards && version == 2) plan_->refuse<argument_error>({"Zarr 2 has no shards"});
    const shape<3> usual =
        plan_->extent('Z') > 1 ? shape<3>{16, 256, 256} : shape<3>{1, 1024, 1024};
    zarr_array array{{}, extents, dims(extents.size(), 1), axes_in_order(extents.size())};
    zarr_shards shards{array.chunk, array.order};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      const std::size_t place = place_of(axis);
      if (place >= 3) continue;
      std::size_t chunk = asked.chunk[place];
      if (chunk == 0) chunk = std::gcd(usual[place], asked.shard[place]);
      const std::size_t shard = asked.shard[place] == 0 ? chunk : asked.shard[place];
      if (shard % chunk != 0) {
        plan_->refuse<argument_error>({".zarr.shard ", dims_of(asked.shard),
                                       " is no whole number of chunks of ", dims_of(asked.chunk)});
      }
      array.chunk[axis] = (std::min)(chunk, extents[axis]);
      shards.chunks[axis] = (std::min)(shard / chunk, divide_up(extents[axis], chunk));
    }
    if (dense_bytes(array.chunk, facts(plan_->type).bytes) > std::size_t{1} << 30U) {
      plan_->refuse<argument_error>({"a chunk of ", array.chunk, " would pass 1 GiB"});
    }
    if (has_shards) array.shards = shards;
    array.coding = {plan_->type, std::endian::native};
    constexpr std::array by_compression{zarr_packing::blosc, zarr_packing::none, zarr_packing::gzip,
                                        zarr_packing::zstd, zarr_packing::blosc};
    array.packing = by_compression.at(static_cast<std::size_t>(plan_->compression));
    // Runs of one label pack to half the size if their bytes stay together.
    array.shuffles = !is_labels_ && plan_->type != pixel_type::uint32;
    if (version == 3) array.key_prefix = "c";
    return array;
  }

  /// Halves y and x, and z once its step is no longer than theirs; or the axes that are shorter
  /// in a level to `follow`.
  void add_level(const shape<3>* follow) {
    zarr_level next = levels.back();
    const std::size_t x = axes.size() - 1;
    const double new_step = 2 * step_of(x) * static_cast<double>(next.total[x]);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const bool is_coarse = axes[axis] == 'Z' && calibration_.known[0] &&
                             1.5 * step_of(axis) * static_cast<double>(next.total[axis]) > new_step;
      const std::size_t extent = next.array.extents[axis];
      const bool halves = place_of(axis) < 3 && extent > 1 &&
                          (follow != nullptr ? (*follow)[place_of(axis)] < extent : !is_coarse);
      next.factor[axis] = halves ? 2 : 1;
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) next.total[axis] *= next.factor[axis];
    next.array = array_for(divided_up(next.array.extents, next.factor));
    levels.push_back(std::move(next));
  }

  [[nodiscard]] std::string letter_of(std::size_t axis) const {
    return {static_cast<char>(axes[axis] == 'S' ? 'c' : axes[axis] - 'A' + 'a')};
  }

  [[nodiscard]] zarr_json axes_json() const {
    std::string_view unit = calibration_.unit;
    for (const std::string_view name : {"angstrom", "picometer", "nanometer", "micrometer",
                                        "millimeter", "centimeter", "inch", "meter"}) {
      if (usual_unit(name) == unit) unit = name;
    }
    zarr_json list;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const std::size_t place = place_of(axis);
      list.push_back({{"name", letter_of(axis)},
                      {"type", place < 3           ? "space"
                               : axes[axis] == 'T' ? "time"
                                                   : "channel"}});
      if (place < 3 && calibration_.known.at(place) && !unit.empty()) list.back()["unit"] = unit;
    }
    return list;
  }

  /// A smaller level's first pixel lies in the middle of those that it stands for.
  [[nodiscard]] zarr_json transforms_of(const zarr_level& level) const {
    const bool has_origin = placement_ && placement_->directions == image_placement().directions;
    std::vector<double> scale;
    std::vector<double> shift;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      scale.push_back(step_of(axis) * static_cast<double>(level.total[axis]));
      shift.push_back((scale.back() - step_of(axis)) / 2);
      if (has_origin && place_of(axis) < 3) shift.back() += placement_->origin.at(place_of(axis));
    }
    zarr_json list = zarr_json::array({{{"type", "scale"}, {"scale", scale}}});
    if (has_origin || dense_bytes(level.total, 1) > 1) {
      list.push_back({{"type", "translation"}, {"translation", shift}});
    }
    return list;
  }

  [[nodiscard]] zarr_json packing_json(const zarr_array& array) const {
    if (array.packing == zarr_packing::gzip) return {{"level", deflate_effort}};
    if (array.packing == zarr_packing::zstd) {
      zarr_json settings{{"level", zstd_effort}};
      if (version == 3) settings["checksum"] = false;
      return settings;
    }
    zarr_json settings{{"cname", "zstd"},
                       {"clevel", blosc_effort},
                       {"shuffle", array.shuffles ? 1 : 0},
                       {"blocksize", 0}};
    if (version == 3) {
      settings.update({{"shuffle", array.shuffles ? "shuffle" : "noshuffle"},
                       {"typesize", array.coding.bytes()}});
    }
    return settings;
  }

  static std::string_view packing_name(const zarr_array& array) {
    return zarr_packing_names.at(static_cast<std::size_t>(array.packing));
  }

  [[nodiscard]] zarr_json second_json(const zarr_array& array) const {
    const pixel_facts& type = facts(plan_->type);
    zarr_json compressor;
    if (array.packing != zarr_packing::none)
      (compressor = packing_json(array))["id"] = packing_name(array);
    const char* const order = std::endian::native == std::endian::little ? "<" : ">";
    return {{"zarr_format", 2},
            {"shape", array.extents},
            {"chunks", array.chunk},
            {"dtype", text({type.bytes == 1 ? "|" : order, type.name.substr(0, 1), type.bytes})},
            {"compressor", compressor},
            {"fill_value", 0},
            {"order", "C"},
            {"filters", nullptr},
            {"dimension_separator", "/"}};
  }

  [[nodiscard]] zarr_json third_json(const zarr_array& array) const {
    const auto named = [](std::string_view name, const zarr_json& settings) {
      return zarr_json{{"name", name}, {"configuration", settings}};
    };
    const auto bytes = [&](std::endian order) {
      return named("bytes", {{"endian", order == std::endian::little ? "little" : "big"}});
    };
    zarr_json codecs = zarr_json::array({bytes(std::endian::native)});
    if (array.packing != zarr_packing::none)
      codecs.push_back(named(packing_name(array), packing_json(array)));
    dims in_file = array.chunk;
    zarr_json names;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      names.push_back(letter_of(axis));
      if (array.shards) in_file[axis] *= array.shards->chunks[axis];
    }
    if (array.shards) {
      const zarr_json index = zarr_json::array({bytes(std::endian::little), {{"name", "crc32c"}}});
      codecs = zarr_json::array({named("sharding_indexed", {{"chunk_shape", array.chunk},
                                                            {"codecs", codecs},
                                                            {"index_codecs", index},
                                                            {"index_location", "end"}})});
    }
    return {{"zarr_format", 3},
            {"node_type", "array"},
            {"shape", array.extents},
            {"data_type", name_of(plan_->type)},
            {"chunk_grid", named("regular", {{"chunk_shape", in_file}})},
            {"chunk_key_encoding", named("default", {{"separator", "/"}})},
            {"fill_value", 0},
            {"codecs", codecs},
            {"dimension_names", names}};
  }

  const image_plan* plan_;
  image_calibration calibration_;
  std::optional<image_placement> placement_;
  bool is_labels_;
};

}  // namespace clespan::detail
