// Runs clespan inside a program that has its own OpenCL context, queue and buffer.
#include <iostream>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

int main() try {
  const cl::Device device = cle::default_device().native();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  std::vector<float> values(6);
  const std::size_t bytes = values.size() * sizeof(float);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);

  queue.enqueueFillBuffer(buffer, 2.0f, 0, bytes);
  const cle::stream line = cle::borrow_stream(queue);
  auto image = cle::borrow_buffer<float>(buffer, cle::shape{2, 3}, line);
  cle::add_image_and_scalar(image, image, 40);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values.data());

  std::cout << image << '\n';
  return values == std::vector<float>(6, 42) && image.native_handle() == buffer() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
