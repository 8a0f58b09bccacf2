#include <cstdint>
#include <iostream>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

int main() {
  // A dark image of 48 rows and 64 columns, with two bright squares.
  std::vector<std::uint16_t> pixels(3072, 100);
  for (std::size_t y = 10; y < 20; ++y) {
    for (std::size_t x = 10; x < 20; ++x) pixels[y * 64 + x] = pixels[(y + 20) * 64 + x + 30] = 900;
  }

  auto image = cle::push(cle::mdspan(pixels.data(), 48, 64));
  auto blurred = cle::gaussian_blur(image, 2.0f);
  auto mask = cle::threshold_otsu(blurred);
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);

  const auto objects = cle::labels_statistics(labels, image);
  for (const auto& object : objects) {
    std::cout << "object " << object.label << ": " << object.area
              << " pixels around y = " << object.centroid[0] << ", x = " << object.centroid[1]
              << '\n';
  }
  const auto on_host = cle::pull(labels);
  return objects.size() == 2 && on_host(15, 15) == 1 && on_host(35, 45) == 2 ? 0 : 1;
}
