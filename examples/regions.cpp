// Reads and writes parts of a device array, and copies them into a texture.
#include <iostream>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

int main() try {
  auto volume = cle::create<float>(cle::shape{3, 4, 5});
  cle::push(std::vector<float>(volume.size()), volume);

  const auto box = volume.region({1, 1, 2}, {2, 2, 3});  // [1:3, 1:3, 2:5]
  cle::push(std::vector<float>(box.size(), 7), box);
  cle::add_image_and_scalar(volume.slice(0, 2), volume.slice(0, 0), 1);
  const auto side = cle::pull(volume.slice(2, 4));  // [:, :, 4], of shape (3, 4)

  std::cout << volume << '\n';
  if (side(0, 0) != 1 || side(0, 1) != 8 || side(1, 1) != 7 || side(1, 3) != 0) return 1;
  if (!volume.device().info().supports_images) return 0;

  auto texture = cle::create_like<cle::memory_type::image>(box);
  cle::copy(box, texture);

  return cle::pull(texture)(1, 1, 2) == 7 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
