// Joins a grid of overlapping tiles into one picture, although the stage missed each position.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <random>
#include <vector>

#include <clespan/fft.hpp>

#include "specimen.hpp"

namespace {

using tile = cle::device_array<float, 2>;

constexpr std::size_t columns = 3;
constexpr std::size_t side = 64;
constexpr std::size_t step = 46;
constexpr std::size_t rim = 4;  // of the picture, around the first tile

/// The corner of each tile: the mean of what its neighbours above and to the left say.
std::vector<position> locate(const std::vector<tile>& tiles) {
  std::vector<position> corners{{rim, rim}};
  for (std::size_t i = 1; i < tiles.size(); ++i) {
    std::vector<std::size_t> neighbors;
    if (i % columns > 0) neighbors.push_back(i - 1);
    if (i >= columns) neighbors.push_back(i - columns);
    position corner{};
    for (const std::size_t other : neighbors) {
      const position shift = cle::phase_cross_correlation(tiles[other], tiles[i]).shift;
      for (std::size_t k = 0; k < 2; ++k)
        corner[k] += (corners[other][k] + shift[k]) / static_cast<double>(neighbors.size());
    }
    corners.push_back(corner);
  }
  return corners;
}

/// Weights that fall toward the edge of a tile, so that no seam shows.
tile feathering() {
  cle::host_array<float, 2> weights(cle::shape{side, side});
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x)
      weights(y, x) = static_cast<float>(std::min(y + 1, side - y) * std::min(x + 1, side - x));
  }
  return cle::push(weights);
}

tile blend(const std::vector<tile>& tiles, const std::vector<position>& corners,
           const cle::shape<2>& size) {
  const tile weights = feathering();
  auto sums = cle::create<float>(size);
  auto totals = cle::create<float>(size);
  cle::set(sums, 0);
  cle::set(totals, 0);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    // Whole pixels choose the box, and only the fraction is interpolated.
    const auto [y, x] = corners[i];
    const cle::shape origin{std::lround(y), std::lround(x)};
    const auto moved = cle::translate(
        tiles[i], {y - std::round(y), x - std::round(x)},
        {.interpolation = cle::interpolation::linear, .border = cle::border::nearest});
    const auto sum = sums.region(origin, moved.shape());
    const auto total = totals.region(origin, moved.shape());
    cle::evaluate(sum + (weights * moved), sum);
    cle::evaluate(total + weights, total);
  }
  return cle::evaluate(cle::where(totals > 0, sums / totals, 0));
}

}  // namespace

int main() try {
  specimen slide;
  std::mt19937 engine(2);
  std::uniform_real_distribution<double> miss(-3, 3);
  std::vector<position> stage;
  std::vector<tile> tiles;
  for (std::size_t i = 0; i < columns * columns; ++i) {
    position corner{};
    for (const std::size_t k : {0U, 1U}) {
      const std::size_t planned = rim + (step * (k == 0 ? i / columns : i % columns));
      corner[k] = static_cast<double>(planned) + (i == 0 ? 0 : miss(engine));
    }
    stage.push_back(corner);
    tiles.push_back(cle::push(slide.photograph(corner, {side, side})));
  }

  const std::vector<position> corners = locate(tiles);
  constexpr std::size_t extent = (2 * rim) + ((columns - 1) * step) + side;
  const tile picture = blend(tiles, corners, {extent, extent});

  double worst = 0;
  for (std::size_t i = 0; i < tiles.size(); ++i)
    worst = std::max(worst, std::hypot(corners[i][0] - stage[i][0], corners[i][1] - stage[i][1]));
  const cle::shape inner{extent - (4 * rim), extent - (4 * rim)};
  const double error =
      std::sqrt(cle::mean_squared_error(picture.region({2 * rim, 2 * rim}, inner),
                                        cle::push(slide.photograph({2 * rim, 2 * rim}, inner))));
  std::cout << "tiles lie within " << worst << " pixels of their place, and the picture within "
            << error << " counts of one wide photograph\n";
  return worst < 0.15 && error < 6 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
