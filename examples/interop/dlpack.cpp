// Hands pixels to another library as DLPack tensors, and takes them back.
#include <iostream>
#include <utility>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/interop/dlpack.hpp>

namespace cle = clespan;

int main() try {
  auto image = cle::create(cle::shape{2, 3});
  cle::push(std::vector<float>{1, 2, 3, 4, 5, 6}, image);

  DLManagedTensor* tensor = cle::to_dlpack(image).release();  // the receiver calls its deleter
  auto shared = cle::from_dlpack<float, 2>(cle::dlpack_ptr<>(tensor));  // the same buffer

  auto on_host = cle::to_dlpack(cle::pull(shared));  // owns the host array
  auto view = cle::dlpack_view<const float, 2>(*on_host);
  auto column = cle::push(cle::submdspan(view, cle::full_extent, 1));

  std::cout << column << '\n';
  const auto values = cle::pull(column);
  const bool right =
      shared.native_handle() == image.native_handle() && values[0] == 2 && values[1] == 5;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
