#include "preview.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <clespan/io/file.hpp>

namespace cle = clespan;

namespace {

using colour = std::array<std::uint8_t, 3>;

constexpr std::array<colour, 6> outline_colours{
    {{255, 200, 0}, {0, 210, 255}, {255, 80, 200}, {70, 230, 90}, {255, 110, 40}, {140, 140, 255}}};

std::size_t fullest_slice(const cle::host_array<std::uint32_t, 3>& labels) {
  const std::size_t area = labels.extent(1) * labels.extent(2);
  std::vector<std::ptrdiff_t> background(labels.extent(0));
  for (std::size_t z = 0; z < background.size(); ++z) {
    background[z] = std::count(labels.data() + (z * area), labels.data() + ((z + 1) * area), 0U);
  }
  return static_cast<std::size_t>(std::min_element(background.begin(), background.end()) -
                                  background.begin());
}

/// The values for black and white. A few hot or dead pixels do not count.
std::pair<double, double> display_range(const cle::host_array<double, 2>& picture) {
  std::vector<double> values(picture.begin(), picture.end());
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {0, 1};
  for (const std::size_t skipped : {values.size() / 1000, std::size_t{0}}) {
    const auto value_at = [&](std::size_t rank) {
      std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank),
                       values.end());
      return values[rank];
    };
    const double low = value_at(skipped);
    const double high = value_at(values.size() - 1 - skipped);
    if (low < high) return {low, high};
  }
  return {values.front(), values.front() + 1};
}

bool on_outline(const cle::host_array<std::uint32_t, 2>& labels, std::size_t y, std::size_t x) {
  const std::uint32_t label = labels(y, x);
  for (std::size_t row = y - std::min<std::size_t>(y, 1); row <= y + 1; ++row) {
    for (std::size_t column = x - std::min<std::size_t>(x, 1); column <= x + 1; ++column) {
      if (row < labels.extent(0) && column < labels.extent(1) && labels(row, column) != label) {
        return true;
      }
    }
  }
  return false;
}

void write_png(const std::filesystem::path& path, const cle::shape<2>& size,
               const std::vector<colour>& pixels) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.height = static_cast<png_uint_32>(size[0]);
  image.width = static_cast<png_uint_32>(size[1]);
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(length, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &length, 0, pixels.data(), 0, nullptr) == 0) {
    throw cle::io_error("cannot write '" + path.string() + "': " + image.message);
  }
  bytes.resize(length);
  cle::write_file(path, bytes);
}

}  // namespace

cle::shape<2> picture_shape(std::size_t height, std::size_t width) {
  const std::size_t longest = std::max(height, width);
  const std::size_t grow = std::clamp<std::size_t>(1400 / longest, 1, 8);
  const std::size_t shrink = (longest + 4095) / 4096;
  return {std::max<std::size_t>(1, height * grow / shrink),
          std::max<std::size_t>(1, width * grow / shrink)};
}

void write_picture(const std::filesystem::path& path, const cle::host_array<double, 2>& values,
                   const cle::host_array<std::uint32_t, 2>& objects) {
  const cle::shape<2> size = values.shape();
  const auto [black, white] = display_range(values);
  std::vector<colour> pixels;
  pixels.reserve(size.size());
  for (std::size_t y = 0; y < size[0]; ++y) {
    for (std::size_t x = 0; x < size[1]; ++x) {
      const double level = (values(y, x) - black) / (white - black);
      const auto grey = static_cast<std::uint8_t>(level > 0 ? 255 * std::min(level, 1.0) : 0);
      const bool outlined = objects(y, x) != 0 && on_outline(objects, y, x);
      pixels.push_back(outlined ? outline_colours[objects(y, x) % outline_colours.size()]
                                : colour{grey, grey, grey});
    }
  }
  write_png(path, size, pixels);
}

std::size_t write_preview(const std::filesystem::path& path,
                          const cle::host_array<std::uint32_t, 3>& labels,
                          const std::function<double(std::size_t)>& brightness) {
  const std::size_t z = fullest_slice(labels);
  const std::size_t height = labels.extent(1);
  const std::size_t width = labels.extent(2);
  const cle::shape<2> size = picture_shape(height, width);
  cle::host_array<double, 2> values(size);
  cle::host_array<std::uint32_t, 2> objects(size);
  for (std::size_t y = 0; y < size[0]; ++y) {
    for (std::size_t x = 0; x < size[1]; ++x) {
      const std::size_t position =
          labels.view().mapping()(z, y * height / size[0], x * width / size[1]);
      values(y, x) = brightness(position);
      objects(y, x) = labels[position];
    }
  }
  write_picture(path, values, objects);
  return z;
}
