// Runs an operation on TIFF files for properties.py. The one argument is a request in JSON.

#include <array>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/io/image.hpp>

namespace cle = clespan;
using nlohmann::json;

namespace {

template <class T>
cle::device_array<T, 3> load(const std::string& path) {
  return cle::push(cle::read_image<T, 3>(std::filesystem::path(path)));
}

cle::table measured(const json& request) {
  std::vector<cle::device_array<float, 3>> images;
  images.reserve(request["channels"].size());
  std::vector<cle::channel> channels;
  for (const std::string name : request["channels"])
    channels.emplace_back(name, images.emplace_back(load<float>(name + ".tif")));
  std::vector<cle::property> properties;
  for (const std::string name : request["properties"])
    properties.push_back(cle::property_named(name));
  return cle::measure_objects(
      load<std::uint32_t>("labels.tif"), channels, properties,
      {.spacing = request.value("spacing", std::array{1.0, 1.0, 1.0}),
       .texture = {.levels = 16, .distance = request.value("distance", 1), .range = {{0, 16}}}});
}

cle::table pixels_of(const cle::device_array<float, 3>& image) {
  const auto pixels = cle::pull(image);
  return cle::table().add("pixel", {pixels.begin(), pixels.end()});
}

cle::table result_of(const std::string& operation, const json& request) {
  if (operation == "measure_objects") return measured(request);
  const auto image = load<float>("a.tif");
  if (operation == "blob_log")
    return cle::blob_log(image, 10,
                         {.min_sigma = 1.5, .max_sigma = 4, .num_sigma = 6, .subpixel = false});
  if (operation == "equalize_adapthist") return pixels_of(cle::equalize_adapthist(image));
  if (operation == "watershed") {
    return pixels_of(cle::copy<float>(cle::watershed(
        image, load<std::uint32_t>("labels.tif"),
        {.compactness = request["compactness"], .watershed_line = request["watershed_line"]})));
  }
  using enum cle::threshold_method;
  return cle::table()
      .add("li", {cle::threshold_value(image, li)})
      .add("triangle", {cle::threshold_value(image, triangle)})
      .add("isodata", {cle::threshold_value(image, isodata)})
      .add("multiotsu", {cle::threshold_multiotsu_values(image).back()})
      .tag("note", request["note"].get<std::string>());
}

}  // namespace

int main(int /*count*/, char** arguments) try {
  const json request = json::parse(arguments[1]);
  cle::write_csv("out.csv", result_of(request["operation"], request));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
