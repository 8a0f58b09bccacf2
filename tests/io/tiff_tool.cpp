// Reads and writes TIFF files for the tests in Python. The one argument is a request in JSON.

#include <algorithm>
#include <iostream>

#include <clespan/io/tiff.hpp>

namespace cle = clespan;
using nlohmann::json;

namespace {

/// The whole image, put together from boxes that fit no strip or tile.
cle::host_array<double, 3> read_in_boxes(cle::tiff_source<double> source) {
  const cle::shape<3> all = source.shape();
  cle::host_array<double, 3> pixels(all);
  for (std::size_t z = 0; z < all[0]; z += 2) {
    for (std::size_t y = 0; y < all[1]; y += 5) {
      for (std::size_t x = 0; x < all[2]; x += 7) {
        cle::host_array<double, 3> box({std::min<std::size_t>(2, all[0] - z),
                                        std::min<std::size_t>(5, all[1] - y),
                                        std::min<std::size_t>(7, all[2] - x)});
        source.read({z, y, x}, box.view());
        for (std::size_t row = 0; row < box.extent(0) * box.extent(1); ++row) {
          std::copy_n(&box[row * box.extent(2)], box.extent(2),
                      &pixels(z + (row / box.extent(1)), y + (row % box.extent(1)), x));
        }
      }
    }
  }
  return pixels;
}

/// Prints a line of facts, and then each (t, c) as doubles twice: read at once, and in boxes.
void read(const std::string& path, const json& request) {
  cle::tiff_read_options part{.series = request.value("series", 0U),
                              .level = request.value("level", 0U),
                              .axes = request.value("axes", "")};
  const cle::tiff_info info = cle::read_tiff_info(path, part);
  json spacing;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    spacing.push_back(info.spacing.is_known(axis) ? json(info.spacing[axis]) : json());
  }
  std::cout << json{{"type", cle::name_of(info.type)},
                    {"shape",
                     {info.time_points, info.channels, info.shape[0], info.shape[1],
                      info.shape[2]}},
                    {"series", info.series},
                    {"levels", info.levels},
                    {"rgb", info.rgb},
                    {"spacing", spacing},
                    {"unit", info.unit}}
            << '\n';
  const auto print = [](const cle::host_array<double, 3>& pixels) {
    std::cout.write(reinterpret_cast<const char*>(pixels.data()),
                    static_cast<std::streamsize>(pixels.size() * sizeof(double)));
  };
  for (part.time = 0; part.time < info.time_points; ++part.time) {
    for (part.channel = 0; part.channel < info.channels; ++part.channel) {
      print(cle::read_tiff<double>(path, part));
      print(read_in_boxes(cle::tiff_source<double>(path, part)));
    }
  }
}

/// The pixels count up from 0, and wrap at 127.
template <class T, std::size_t Rank>
void write(const std::string& path, const json& request) {
  cle::host_array<T, Rank> pixels(request.at("shape").get<std::array<std::size_t, Rank>>());
  for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = static_cast<T>(at % 127);
  const std::string unit = request.value("unit", "");
  const std::string axes = request.value("axes", "");
  cle::tiff_write_options options{.unit = unit, .axes = axes};
  if (request.value("deflate", false)) options.compression = cle::tiff_compression::deflate;
  if (request.contains("spacing")) {
    std::array<double, 3> steps{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const json& step = request.at("spacing").at(axis);
      steps.at(axis) = step.is_null() ? 1 : step.get<double>();
    }
    options.spacing = steps;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (request.at("spacing").at(axis).is_null()) {
        options.spacing = options.spacing.with_unknown(axis);
      }
    }
  }
  cle::write_tiff(path, pixels, options);
}

}  // namespace

int main(int, char** words) {
  try {
    const json request = json::parse(words[1]);
    const std::string path = request.at("path");
    if (!request.contains("shape")) {
      read(path, request);
    } else if (request.at("shape").size() == 3) {
      write<std::uint16_t, 3>(path, request);
    } else {
      auto type = cle::pixel_type::int8;
      while (cle::name_of(type) != request.at("type").get<std::string>()) {
        type = static_cast<cle::pixel_type>(static_cast<int>(type) + 1);
      }
      cle::visit_pixel_type(type, [&](auto zero) { write<decltype(zero), 5>(path, request); });
    }
    return 0;
  } catch (const cle::argument_error& problem) {
    std::cerr << problem.what();
    return 2;
  } catch (const cle::io_error& problem) {
    std::cerr << problem.what();
    return 1;
  }
}
