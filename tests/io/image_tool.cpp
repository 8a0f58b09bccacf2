// Reads and writes images for the tests in Python. The one argument is a request in JSON.

#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <clespan/io/image.hpp>

namespace cle = clespan;
namespace detail = clespan::detail;
using nlohmann::json;

namespace {

/// Boxes that fit no block of a file, the last first.
std::vector<detail::box> odd_boxes(const detail::dims& extents, const json& request) {
  const auto steps = request.value("box", detail::dims{2, 5, 7});
  detail::dims block(extents.size(), 2);
  std::copy_n(steps.rbegin(), std::min(steps.size(), block.size()), block.rbegin());
  const detail::piece_grid grid(detail::box_over(extents), block, 0);
  std::vector<detail::box> boxes;
  for (std::size_t index = grid.count(); index-- > 0;) boxes.push_back(grid[index]);
  return boxes;
}

cle::host_array<double, 3> read_in_boxes(const cle::image_source<double>& source,
                                         const json& request) {
  cle::host_array<double, 3> pixels(source.shape());
  const detail::volume_ref whole = detail::sink_of(pixels);
  for (const detail::box& part : odd_boxes(whole.extents, request)) {
    cle::host_array<double, 3> piece(detail::shape_from<3>(part.extents));
    source.read(detail::shape_from<3>(part.origin), piece.view());
    whole.move(part, piece.data());
  }
  return pixels;
}

json facts_of(const cle::image_info& info) {
  json facts{
      {"type", cle::name_of(info.type)},
      {"shape", {info.time_points, info.channels, info.shape[0], info.shape[1], info.shape[2]}},
      {"series", info.series},
      {"levels", info.levels},
      {"rgb", info.rgb},
      {"unit", info.unit}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    facts["spacing"].push_back(info.spacing.is_known(axis) ? json(info.spacing[axis]) : json());
  }
  if (info.placement) {
    facts["origin"] = info.placement->origin;
    facts["directions"] = info.placement->directions;
  }
  return facts;
}

/// Prints a line of facts, and then each (t, c) as doubles twice: read at once, and in boxes.
void read(const json& request) {
  const json& path = request.at("path");
  const auto names = (path.is_array() ? path : json::array({path})).get<std::vector<std::string>>();
  const std::vector<std::filesystem::path> files(names.begin(), names.end());
  cle::image_read_options part{.series = request.value("series", 0U),
                               .level = request.value("level", 0U),
                               .axes = request.value("axes", "")};
  const cle::image_info info = cle::read_image_info(files, part);
  std::cout << facts_of(info) << '\n';
  const auto print = [](const cle::host_array<double, 3>& pixels) {
    std::cout.write(reinterpret_cast<const char*>(pixels.data()),
                    static_cast<std::streamsize>(pixels.size() * sizeof(double)));
  };
  for (part.time = 0; part.time < info.time_points; ++part.time) {
    for (part.channel = 0; part.channel < info.channels; ++part.channel) {
      print(cle::read_image<double>(files, part));
      print(read_in_boxes(cle::image_source<double>(files, part), request));
    }
  }
}

/// The place of a name among those of an enum's values.
template <class Enum>
Enum named(const std::vector<std::string>& names, const std::string& name) {
  return static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
}

cle::voxel_spacing spacing_in(const json& given) {
  std::array<double, 3> steps{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    steps.at(axis) = given.at(axis).is_null() ? 1 : given.at(axis).get<double>();
  }
  cle::voxel_spacing spacing = steps;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (given.at(axis).is_null()) spacing = spacing.with_unknown(axis);
  }
  return spacing;
}

detail::image_plan plan_in(const json& request) {
  using triple = std::array<std::size_t, 3>;
  const std::string unit = request.value("unit", "");
  const std::string axes = request.value("axes", "");
  cle::image_write_options options{
      .compression = named<cle::image_compression>({"usual", "none", "deflate", "zstd", "blosc"},
                                                   request.value("compression", "usual")),
      .unit = unit,
      .axes = axes,
      .zarr = {request.value("version", 3), request.value("chunk", triple{}),
               request.value("shard", triple{}), request.value("levels", 0U)}};
  if (request.contains("spacing")) options.spacing = spacing_in(request.at("spacing"));
  if (request.contains("origin")) {
    const cle::image_placement upright;
    options.placement = {request.value("origin", upright.origin),
                         request.value("directions", upright.directions)};
  }
  const auto type = named<cle::pixel_type>({"int8", "uint8", "int16", "uint16", "int32", "uint32",
                                            "int64", "uint64", "float32", "float64"},
                                           request.at("type"));
  return {request.at("path").get<std::string>(), type, request.at("shape"), options};
}

/// Takes the pixels from standard input. It calls what write_image() and image_sink do, since their
/// sixty pairs of type and rank would take minutes to compile.
void write(const json& request) {
  const detail::image_plan plan = plan_in(request);
  std::vector<char> bytes(plan.pixel_bytes());
  std::cin.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  detail::volume_ref pixels;
  pixels.type = plan.type;
  pixels.extents = plan.extents;
  cle::visit_pixel_type(plan.type, [&](auto zero) {
    detail::attach_host<detail::direction::to_device, sizeof zero>(
        pixels, detail::dense_host(bytes.data()));
  });
  if (!request.value("sink", false)) {
    detail::write_planned(plan, pixels);
    return;
  }
  const auto sink = detail::start_planned(plan);
  const std::vector<detail::box> boxes = odd_boxes(plan.extents, request);
  detail::for_each_in_parallel(boxes.size(), 3, [&](std::size_t index) {
    std::vector<char> piece(boxes[index].size() * pixels.pixel_bytes());
    pixels.move(boxes[index], piece.data());
    sink->write(boxes[index], piece.data());
  });
  sink->commit();
}

}  // namespace

int main(int, char** words) {
  try {
    const json request = json::parse(words[1]);
    request.contains("shape") ? write(request) : read(request);
    return 0;
  } catch (const cle::argument_error& problem) {
    std::cerr << problem.what();
    return 2;
  } catch (const cle::io_error& problem) {
    std::cerr << problem.what();
    return 1;
  }
}
