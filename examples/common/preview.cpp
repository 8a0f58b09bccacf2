#include "preview.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include <clespan/io/image.hpp>
#include <clespan/ops/projection.hpp>

namespace cle = clespan;

namespace {

using colour = std::array<std::uint8_t, 3>;

constexpr std::array<colour, 6> outline_colours{
    {{255, 200, 0}, {0, 210, 255}, {255, 80, 200}, {70, 230, 90}, {255, 110, 40}, {140, 140, 255}}};

/// After the usual ones come hues a golden angle apart.
colour colour_of(std::size_t number) {
  if (number < outline_colours.size()) return outline_colours.at(number);
  colour mixed{};
  for (std::size_t part = 0; part < 3; ++part) {
    mixed.at(part) =
        static_cast<std::uint8_t>(150 + (105 * std::cos((2.4 * static_cast<double>(number)) +
                                                        (2.094 * static_cast<double>(part)))));
  }
  return mixed;
}

/// For each object, the earlier ones within a few pixels of it.
std::map<std::uint32_t, std::set<std::uint32_t>> earlier_neighbours(
    const cle::host_array<std::uint32_t, 2>& labels) {
  constexpr std::size_t near = 3;
  const std::size_t height = labels.extent(0);
  const std::size_t width = labels.extent(1);
  std::map<std::uint32_t, std::set<std::uint32_t>> earlier;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    const std::uint32_t own = labels[at];
    if (own == 0) continue;
    const std::size_t y = at / width;
    const std::size_t x = at % width;
    const bool is_inside = y > 0 && x > 0 && y + 1 < height && x + 1 < width &&
                           labels[at - 1] == own && labels[at + 1] == own &&
                           labels[at - width] == own && labels[at + width] == own;
    if (is_inside) continue;
    std::set<std::uint32_t>& others = earlier[own];
    for (std::size_t row = y - std::min(y, near); row < std::min(y + near + 1, height); ++row) {
      for (std::size_t column = x - std::min(x, near); column < std::min(x + near + 1, width);
           ++column) {
        if (const std::uint32_t other = labels(row, column); other != 0 && other < own)
          others.insert(other);
      }
    }
  }
  return earlier;
}

/// Each object takes a colour that none of its neighbours has.
std::unordered_map<std::uint32_t, std::size_t> colour_numbers(
    const cle::host_array<std::uint32_t, 2>& labels) {
  std::unordered_map<std::uint32_t, std::size_t> numbers;
  for (const auto& [own, others] : earlier_neighbours(labels)) {
    std::set<std::size_t> taken;
    for (const std::uint32_t other : others) taken.insert(numbers.at(other));
    const auto choice = [first = own](std::size_t turn) {
      return turn < outline_colours.size() ? (first + turn) % outline_colours.size() : turn;
    };
    std::size_t turn = 0;
    while (taken.contains(choice(turn))) ++turn;
    numbers[own] = choice(turn);
  }
  return numbers;
}

/// The values for black and white. A few hot or dead pixels do not count.
std::pair<double, double> display_range(const cle::host_array<double, 2>& picture) {
  std::vector<double> values;
  // A sample is enough, unless nearly all of it is one value.
  for (const std::size_t step : {(picture.size() / 30'000) | 1U, std::size_t{1}}) {
    values.clear();
    for (std::size_t at = 0; at < picture.size(); at += step) {
      if (std::isfinite(picture[at])) values.push_back(picture[at]);
    }
    if (values.empty()) continue;
    const auto value_at = [&](std::size_t rank) {
      std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank),
                       values.end());
      return values[rank];
    };
    const double low = value_at(values.size() / 1000);
    const double high = value_at(values.size() - 1 - (values.size() / 1000));
    if (low < high) return {low, high};
  }
  if (values.empty()) return {0, 1};
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return {*low, *low < *high ? *high : *low + 1};
}

/// Whether the part (down, across) of a pixel that has grown touches another label.
bool on_outline(const cle::host_array<std::uint32_t, 2>& labels, std::size_t y, std::size_t x,
                std::size_t down, std::size_t across, std::size_t grow) {
  const std::size_t bottom = std::min(y + (down + 1 == grow ? 1 : 0), labels.extent(0) - 1);
  const std::size_t right = std::min(x + (across + 1 == grow ? 1 : 0), labels.extent(1) - 1);
  for (std::size_t row = y - (down == 0 && y > 0 ? 1 : 0); row <= bottom; ++row) {
    for (std::size_t column = x - (across == 0 && x > 0 ? 1 : 0); column <= right; ++column) {
      if (labels(row, column) != labels(y, x)) return true;
    }
  }
  return false;
}

}  // namespace

void write_picture(const std::filesystem::path& path, const cle::host_array<double, 2>& values,
                   const cle::host_array<std::uint32_t, 2>& objects) {
  const std::size_t height = values.extent(0);
  const std::size_t width = values.extent(1);
  const std::size_t grow = std::clamp<std::size_t>(1400 / std::max(height, width), 1, 8);
  const auto [black, white] = display_range(values);
  const auto numbers = colour_numbers(objects);
  const double gain = 255 / (white - black);
  cle::host_array<std::uint8_t, 3> picture({height * grow, width * grow, 3});
  const std::size_t row_bytes = width * grow * 3;
  for (std::size_t y = 0; y < height; ++y) {
    std::uint8_t* rows = &picture(y * grow, 0, 0);
    for (std::size_t x = 0, at = 0; x < width; ++x) {
      const double level = (values(y, x) - black) * gain;
      const auto grey = static_cast<std::uint8_t>(level > 0 ? std::min(level, 255.0) : 0);
      for (std::size_t part = 0; part < grow; ++part, at += 3)
        rows[at] = rows[at + 1] = rows[at + 2] = grey;
    }
    for (std::size_t down = 1; down < grow; ++down)
      std::copy_n(rows, row_bytes, rows + (down * row_bytes));
    for (std::size_t x = 0; x < width; ++x) {
      if (objects(y, x) == 0) continue;
      const colour own = colour_of(numbers.at(objects(y, x)));
      for (std::size_t down = 0; down < grow; ++down) {
        for (std::size_t across = 0; across < grow; ++across) {
          if (!on_outline(objects, y, x, down, across, grow)) continue;
          std::copy(own.begin(), own.end(), &picture((y * grow) + down, (x * grow) + across, 0));
        }
      }
    }
  }
  cle::write_image(path, picture, {.axes = "YXS"});
}

std::size_t fullest_slice(const cle::device_array<std::uint8_t, 3>& mask) {
  if (mask.extent(0) == 1) return 0;
  const auto sums = cle::pull(cle::sum_y_projection(mask));
  std::vector<std::uint64_t> areas;
  for (const std::uint64_t* row = sums.begin(); row != sums.end(); row += mask.extent(2)) {
    areas.push_back(std::accumulate(row, row + mask.extent(2), std::uint64_t{0}));
  }
  return static_cast<std::size_t>(std::max_element(areas.begin(), areas.end()) - areas.begin());
}
