#include <support/support.hpp>

#include <clespan/core.hpp>
#include <clespan/expr/operators.hpp>

using support::values_of;

namespace {

/// What a program that already uses OpenCL has.
struct own_objects {
  cl::Device device = cle::default_device().native();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Buffer buffer{context, CL_MEM_READ_WRITE, 6 * sizeof(int)};

  [[nodiscard]] std::vector<int> read() const {
    std::vector<int> values(6);
    REQUIRE(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 24, values.data()) == CL_SUCCESS);
    return values;
  }
};

}  // namespace

TEST_CASE("a caller's context, queue and buffer are used in place, and stay valid") {
  const own_objects own;
  {
    const cle::stream line = cle::borrow_stream(own.queue);
    CHECK(line.native_handle() == own.queue());
    CHECK(line.device().context()() == own.context());
    CHECK(line.device() == cle::borrow_device(own.context, own.device));
    CHECK(line.device() != cle::default_device());
    CHECK(line.device().index() == cle::default_device().index());

    REQUIRE(own.queue.enqueueFillBuffer(own.buffer, 7, 0, 24) == CL_SUCCESS);
    auto array = cle::borrow_buffer<int>(own.buffer, cle::shape{2, 3}, line);
    CHECK(array.native_handle() == own.buffer());
    CHECK(line.device().memory().used_bytes == 0);
    cle::push(std::vector{1, 2}, array.slice(1, 1));
  }
  const cle::device device = cle::borrow_device(own.context(), own.device());
  CHECK(cle::push(std::vector<int>(6), device).native_handle() != own.buffer());
  device.trim();
  CHECK(own.read() == std::vector{7, 1, 7, 7, 2, 7});
  CHECK(own.buffer.getInfo<CL_MEM_SIZE>() == 24);
}

TEST_CASE("a borrowed buffer outlives the caller's reference, and is left behind on growing") {
  own_objects own;
  const cle::stream line = cle::borrow_stream(own.queue());
  auto array = cle::borrow_buffer<int>(own.buffer(), cle::shape{6}, line);
  const auto view = array.view();
  cle::push(std::vector{1, 2, 3, 4, 5, 6}, array);
  array.resize({7});
  cle::push(std::vector<int>(7), array);
  own.buffer = cl::Buffer();
  own.queue = cl::CommandQueue();
  CHECK(values_of(cle::pull(view)) == std::vector{1, 2, 3, 4, 5, 6});
}

TEST_CASE("clespan's own handles can be used, and borrowed back") {
  const cle::device device = cle::default_device();
  auto array = cle::create<int>(cle::shape{4}, cle::stream());
  const cl::CommandQueue queue = array.stream().native();
  REQUIRE(queue.enqueueFillBuffer(array.native(), 3, 0, array.size_bytes()) == CL_SUCCESS);
  array.set_stream(cle::stream());
  CHECK(values_of(cle::pull(array)) == std::vector{3, 3, 3, 3});
  CHECK(cle::borrow_device(device.context(), device.native()) == device);
  CHECK(cle::pull(cle::borrow_buffer<int>(array.native(), cle::shape{2, 2}))(1, 1) == 3);
}

TEST_CASE("a caller's images are used in place") {
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
  const own_objects own;
  const cle::stream line = cle::borrow_stream(own.queue);
  const cl::ImageFormat format(CL_R, CL_FLOAT);
  const cl::Image2D plane(own.context, CL_MEM_READ_WRITE, format, 3, 2);
  const cl::Image3D volume(own.context, CL_MEM_READ_WRITE, format, 7, 5, 3);
  CHECK(cle::borrow_image<float>(volume, line).shape() == cle::shape{3, 5, 7});

  auto array = cle::borrow_image<float>(plane, line);
  CHECK(array.native()() == plane());
  cle::push(std::vector<float>{1, 2, 3, 4, 5, 6}, array);
  float pixel = 0;
  REQUIRE(own.queue.enqueueReadImage(plane, CL_TRUE, {0, 1, 0}, {1, 1, 1}, 0, 0, &pixel) ==
          CL_SUCCESS);
  CHECK(pixel == 4);

  REQUIRE_FAILS(cle::borrow_image<int>(plane, line), cle::argument_error, "of int32");
  REQUIRE_FAILS((cle::borrow_image<float, 3>(plane(), line)), cle::argument_error, "this rank");
  REQUIRE_FAILS(cle::borrow_buffer<float>(plane(), cle::shape{6}, line), cle::argument_error,
                "not a buffer");
}

TEST_CASE("handles that do not suit are refused") {
  const own_objects own;
  const cle::stream line = cle::borrow_stream(own.queue);
  REQUIRE_FAILS(cle::borrow_stream(cl::CommandQueue()), cle::argument_error, "null");
  REQUIRE_FAILS(cle::borrow_buffer<int>(cl::Buffer(), cle::shape{1}), cle::argument_error, "null");
  REQUIRE_FAILS(cle::borrow_device(own.context(), nullptr), cle::argument_error, "not one of");
  REQUIRE_FAILS(cle::borrow_buffer<int>(own.buffer, cle::shape{6}), cle::argument_error,
                "another context");
  REQUIRE_FAILS(cle::borrow_buffer<int>(own.buffer, cle::shape{7}, line), cle::shape_error,
                "need 28 bytes, but the buffer has 24");

  cl_int status = CL_SUCCESS;
  const cl::CommandQueue unordered(own.context, own.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                   &status);
  if (status != CL_SUCCESS) SKIP("the device has no out-of-order queues");
  REQUIRE_FAILS(cle::borrow_stream(unordered), cle::argument_error, "out of order");
}

TEST_CASE("read-only memory is borrowed only as such") {
  const own_objects own;
  const cle::stream line = cle::borrow_stream(own.queue);
  std::vector pixels{1, 2, 3};
  const cl::Buffer guarded(own.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, std::size_t{12},
                           pixels.data());
  REQUIRE_FAILS(cle::borrow_buffer<int>(guarded, cle::shape{3}, line), cle::argument_error,
                "borrow_buffer: the memory is read-only");
  const auto view = cle::borrow_buffer<const int>(guarded, cle::shape{3}, line);
  STATIC_REQUIRE(!cle::writable<decltype(view)>);
  CHECK(values_of(cle::pull(view)) == pixels);
  if (!line.device().info().supports_images) return;
  const cl::Image2D image(own.context, CL_MEM_READ_ONLY, {CL_R, CL_FLOAT}, 3, 2);
  REQUIRE_FAILS(cle::borrow_image<float>(image, line), cle::argument_error, "read-only");
  CHECK(cle::borrow_image<const float>(image, line).shape() == cle::shape{2, 3});
}

TEST_CASE("no kernel is given write-only memory, which it might read") {
  const own_objects own;
  const cl::Buffer output(own.context, CL_MEM_WRITE_ONLY, 12);
  auto array = cle::borrow_buffer<int>(output, cle::shape{3}, cle::borrow_stream(own.queue));
  CHECK_FALSE(cle::detail::ref_of(array).is_plain());
  cle::push(std::vector{1, 2, 3}, array);
  array *= 2;
  CHECK(values_of(cle::pull(array)) == std::vector{2, 4, 6});
}
