#include <support/support.hpp>

#include <algorithm>
#include <numeric>

#include <clespan/core.hpp>
#include <clespan/interop/dlpack.hpp>
#include <clespan/tiles/apply.hpp>

namespace {

using triple = std::array<std::int64_t, 3>;

/// Another library's tensor of int16 pixels, in a store whose every pixel holds its own position.
template <class Managed = DLManagedTensor>
struct producer {
  static constexpr std::size_t count = 4000;

  producer(DLDeviceType where, triple extents, triple steps, std::size_t first,
           const cle::device& owner = cle::default_device())
      : shape(extents), strides(steps), origin(first), host(count) {
    std::iota(host.begin(), host.end(), std::int16_t{0});
    tensor().data = host.data();
    if (where == kDLOpenCL) {
      buffer = cl::Buffer(owner.context(), CL_MEM_COPY_HOST_PTR, 2 * count, host.data());
      tensor().data = buffer();
    }
    tensor().device.device_type = where;
    tensor().ndim = 3;
    tensor().dtype = {kDLInt, 16, 1};
    tensor().shape = shape.data();
    tensor().strides = strides.data();
    tensor().byte_offset = 2 * first;
    managed.manager_ctx = this;
    managed.deleter = [](Managed* self) { ++static_cast<producer*>(self->manager_ctx)->deletions; };
  }
  producer(const producer&) = delete;
  producer& operator=(const producer&) = delete;
  ~producer() { cle::default_device().trim(); }

  DLTensor& tensor() { return managed.dl_tensor; }
  cle::dlpack_ptr<Managed> give() { return cle::dlpack_ptr<Managed>(&managed); }

  [[nodiscard]] std::vector<std::int16_t> expected() const {
    std::vector<std::int16_t> values;
    for (std::int64_t z = 0; z < shape[0]; ++z) {
      for (std::int64_t y = 0; y < shape[1]; ++y) {
        for (std::int64_t x = 0; x < shape[2]; ++x) {
          const std::int64_t offset = (z * strides[0]) + (y * strides[1]) + (x * strides[2]);
          values.push_back(static_cast<std::int16_t>(static_cast<std::int64_t>(origin) + offset));
        }
      }
    }
    return values;
  }

  triple shape;
  triple strides;
  std::size_t origin;
  std::vector<std::int16_t> host;
  cl::Buffer buffer;
  Managed managed{};
  int deletions = 0;
};

template <class Array>
std::vector<std::int16_t> pixels_of(const Array& array) {
  return support::values_of(cle::pull(array));
}

std::int16_t read_pixel(void* buffer, std::size_t byte_offset) {
  const cle::stream line;
  std::int16_t value = 0;
  REQUIRE(clEnqueueReadBuffer(line.native_handle(), static_cast<cl_mem>(buffer), CL_TRUE,
                              byte_offset, 2, &value, 0, nullptr, nullptr) == CL_SUCCESS);
  return value;
}

}  // namespace

TEST_CASE("tensors of any strides and offset arrive whole, and are deleted once") {
  std::mt19937 engine(5);
  const auto draw = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(engine);
  };
  for (int round = 0; round < 120; ++round) {
    const triple shape{draw(1, 4), draw(1, 5), draw(1, 7)};
    triple strides{draw(-90, 90), draw(-20, 20), draw(-3, 3)};
    if (round % 3 == 0) {  // a box, perhaps of one channel
      strides[2] = draw(1, 2);
      strides[1] = strides[2] * (shape[2] + draw(0, 2));
      strides[0] = strides[1] * (shape[1] + draw(0, 2));
    }
    const auto first = static_cast<std::size_t>(draw(1000, 2000));
    CAPTURE(shape, strides, first);
    for (const DLDeviceType where : {kDLCPU, kDLOpenCL}) {
      producer source(where, shape, strides, first);
      CHECK(pixels_of(cle::from_dlpack<std::int16_t, 3>(source.give())) == source.expected());
      cle::default_device().trim();
      CHECK(source.deletions == 1);
      if (where == kDLOpenCL && round % 3 == 0) {
        CHECK(pixels_of(cle::borrow_dlpack<std::int16_t, 3>(source.give())) == source.expected());
      }
    }
  }
}

TEST_CASE("a host tensor is viewed in place, and can be sliced and written") {
  producer source(kDLCPU, {3, 4, 5}, {1, -50, 7}, 200);
  const auto view = cle::dlpack_view<std::int16_t, 3>(source.managed);
  CHECK(&view[std::array{2, 3, 4}] == &source.host[200 + 2 - 150 + 28]);
  CHECK(view.mapping().required_span_size() == 2 + 150 + 28 + 1);
  CHECK(view.is_unique());
  CHECK_FALSE(view.is_exhaustive());
  const auto part = cle::submdspan(view, 1, std::pair{1, 3}, std::pair{2, 5});
  CHECK(pixels_of(cle::push(part)) == std::vector<std::int16_t>{165, 172, 179, 115, 122, 129});

  auto expected = source.host;
  for (const std::int16_t position : source.expected()) expected[std::size_t(position)] = -1;
  auto ones = cle::create_like(view);
  cle::push(std::vector<std::int16_t>(60, -1), ones);
  cle::pull(ones, view);
  CHECK(source.host == expected);
  CHECK(source.deletions == 0);

  source.strides[1] = 0;
  REQUIRE_FAILS(cle::pull(ones, cle::dlpack_view<std::int16_t, 3>(source.tensor())),
                cle::argument_error, "more than once");
  source.tensor().strides = nullptr;
  const auto dense = cle::dlpack_view<const std::int16_t, 3>(source.tensor());
  CHECK(dense.mapping().strides() == std::array<std::ptrdiff_t, 3>{20, 5, 1});
  CHECK(dense.is_exhaustive());
}

TEST_CASE("a dense OpenCL tensor is shared until its last view and work have gone") {
  producer source(kDLOpenCL, {1, 4, 5}, {-999, 5, 1}, 0);
  const cle::stream line;
  const auto seven = cle::push(std::vector<std::int16_t>{7}, line);
  cle::event written;
  {
    auto array = cle::from_dlpack<std::int16_t, 3>(source.give(), line);
    CHECK(array.native_handle() == source.buffer());
    const auto corner = array.reshape(cle::shape{20}).region({19}, {1});
    array = {};
    line.device().trim();
    CHECK(source.deletions == 0);
    cle::detail::copy_pixels(line, cle::detail::ref_of(seven), cle::detail::ref_of(corner), "test");
    written = line.record();
  }
  static_cast<void>(cle::create(cle::shape{1}));
  CHECK(source.deletions == 1);
  CHECK(written.done());
  CHECK(read_pixel(source.buffer(), 38) == 7);
}

TEST_CASE("a borrowed box writes through, in the producer's own context") {
  const cl::Context context(cle::default_device().native());
  const cle::device theirs = cle::borrow_device(context, cle::default_device().native());
  producer source(kDLOpenCL, {1, 2, 2}, {0, 10, 2}, 3, theirs);
  const auto box = cle::borrow_dlpack<std::int16_t, 3>(source.give());
  CHECK(box.device() == theirs);
  cle::push(std::vector<std::int16_t>{-1, -2, -3, -4}, box);
  const auto all =
      cle::pull(cle::borrow_buffer<std::int16_t>(source.buffer, cle::shape{17}, theirs));
  CHECK(support::values_of(all) ==
        std::vector<std::int16_t>{0, 1, 2, -1, 4, -2, 6, 7, 8, 9, 10, 11, 12, -3, 14, -4, 16});
  REQUIRE_FAILS((cle::borrow_dlpack<std::int16_t, 3>(source.give(), cle::default_device())),
                cle::argument_error, "another context");
}

TEST_CASE("a host array becomes a tensor that owns its pixels") {
  auto pixels = support::random_pixels<double>(cle::shape{3, 5}, 1);
  const double* const address = pixels.data();
  const double last = pixels(2, 4);
  DLManagedTensor* const managed = cle::to_dlpack(std::move(pixels)).release();
  const DLTensor& tensor = managed->dl_tensor;
  CHECK(tensor.data == address);
  CHECK(tensor.device.device_type == kDLCPU);
  CHECK(std::array<int, 4>{tensor.ndim, tensor.dtype.code, tensor.dtype.bits, tensor.dtype.lanes} ==
        std::array<int, 4>{2, kDLFloat, 64, 1});
  CHECK(std::array{tensor.shape[0], tensor.shape[1], tensor.strides[0], tensor.strides[1]} ==
        std::array<std::int64_t, 4>{3, 5, 5, 1});
  CHECK(address[14] == last);
  managed->deleter(managed);
}

TEST_CASE("a strided host view becomes a tensor of the same pixels") {
  producer source(kDLCPU, {3, 4, 5}, {1, -50, 7}, 200);
  const auto made = cle::to_dlpack(cle::dlpack_view<std::int16_t, 3>(source.managed));
  CHECK(made->dl_tensor.data == &source.host[200]);
  CHECK(std::equal(source.strides.begin(), source.strides.end(), made->dl_tensor.strides));
}

TEST_CASE("an exported array stays alive, and ready, until the deleter runs") {
  const cle::device owner = cle::default_device();
  owner.trim();
  const std::size_t before = owner.memory().used_bytes;
  const auto pixels = support::random_pixels<std::int16_t>(cle::shape{3, 5, 7}, 4);
  auto made = cle::to_dlpack(cle::push(pixels).clone().slice(2, 3).region({1, 2}, {2, 3}));
  const DLTensor& tensor = made->dl_tensor;
  CHECK(owner.memory().used_bytes > before);
  CHECK(tensor.device.device_type == kDLOpenCL);
  CHECK(std::size_t(tensor.device.device_id) == owner.index());
  CHECK(tensor.byte_offset == std::uint64_t{2} * (35 + 14 + 3));
  CHECK(std::array{tensor.shape[0], tensor.shape[1], tensor.strides[0], tensor.strides[1]} ==
        std::array<std::int64_t, 4>{2, 3, 35, 7});
  CHECK(read_pixel(tensor.data, tensor.byte_offset) == pixels(1, 2, 3));
  CHECK(cle::pull(cle::borrow_dlpack<std::int16_t, 2>(std::move(made)))(1, 2) == pixels(2, 4, 3));
  owner.trim();
  CHECK(owner.memory().used_bytes == before);
}

TEST_CASE("empty tensors have no data, and a deleter may be missing") {
  auto made = cle::to_dlpack(cle::create<std::uint8_t>(cle::shape{0, 3}));
  CHECK(made->dl_tensor.data == nullptr);
  CHECK(cle::from_dlpack<std::uint8_t, 2>(std::move(made)).shape() == cle::shape{0, 3});
  made = cle::to_dlpack(cle::host_array<std::uint8_t, 2>(cle::shape{3, 0}));
  CHECK(made->dl_tensor.data == nullptr);
  CHECK(cle::from_dlpack<std::uint8_t, 2>(std::move(made)).shape() == cle::shape{3, 0});

  producer source(kDLCPU, {1, 1, 2}, {1, 1, 1}, 8);
  source.managed.deleter = nullptr;
  CHECK(pixels_of(cle::from_dlpack<std::int16_t, 3>(source.give())) == source.expected());
}

TEST_CASE("a bad tensor is refused, and still deleted once") {
  const auto refused = [](DLDeviceType where, const std::string& words, void (*spoil)(DLTensor&)) {
    producer source(where, {2, 3, 4}, {12, 4, 1}, 0);
    spoil(source.tensor());
    REQUIRE_FAILS((cle::from_dlpack<std::int16_t, 3>(source.give())), cle::error, words);
    CHECK(source.deletions == 1);
  };
  for (const DLDeviceType where : {kDLCPU, kDLOpenCL}) {
    refused(where, "are uint16, but int16", [](DLTensor& t) { t.dtype.code = kDLUInt; });
    refused(where, "are int32", [](DLTensor& t) { t.dtype.bits = 32; });
    refused(where, "with 4 lanes", [](DLTensor& t) { t.dtype.lanes = 4; });
    refused(where, "type code 99", [](DLTensor& t) { t.dtype.code = 99; });
    refused(where, "rank -1, not 3", [](DLTensor& t) { t.ndim = -1; });
    refused(where, "shape is null", [](DLTensor& t) { t.shape = nullptr; });
    refused(where, "data is null", [](DLTensor& t) { t.data = nullptr; });
    refused(where, "extent -3", [](DLTensor& t) { t.shape[1] = -3; });
    refused(where, "too large", [](DLTensor& t) { t.shape[1] = INT64_MAX; });
    refused(where, "overflows", [](DLTensor& t) { t.strides[0] = INT64_MIN; });
    refused(where, "byte_offset 1", [](DLTensor& t) { t.byte_offset = 1; });
    refused(where, "device type 2", [](DLTensor& t) { t.device.device_type = kDLCUDA; });
  }
  refused(kDLOpenCL, "outside", [](DLTensor& t) { t.byte_offset = 8000 - 46; });
  refused(kDLOpenCL, "outside", [](DLTensor& t) { t.byte_offset = UINT64_MAX - 1; });
  refused(kDLOpenCL, "outside", [](DLTensor& t) { t.strides[2] = -1; });

  producer at_end(kDLOpenCL, {2, 3, 4}, {1, 2, 6}, 4000 - 24);
  CHECK(pixels_of(cle::from_dlpack<std::int16_t, 3>(at_end.give())) == at_end.expected());
  REQUIRE_FAILS((cle::borrow_dlpack<std::int16_t, 3>(at_end.give())), cle::unsupported_error,
                "from_dlpack() copies");
  REQUIRE_FAILS((cle::dlpack_view<std::int16_t, 3>(at_end.managed)), cle::unsupported_error,
                "not in host memory");
  REQUIRE_FAILS((cle::from_dlpack<float, 1>(cle::dlpack_ptr<>())), cle::argument_error, "null");
  if (cle::default_device().info().supports_images) {
    REQUIRE_FAILS(cle::to_dlpack(cle::create<cle::memory_type::image>(cle::shape{2, 2})),
                  cle::unsupported_error, "image");
  }
}

#ifdef DLPACK_MAJOR_VERSION

TEST_CASE("versioned tensors carry their version, and stay read-only") {
  using versioned = DLManagedTensorVersioned;
  auto array = cle::push(std::vector<std::int16_t>{4, 5});
  CHECK(cle::to_dlpack<versioned>(array)->flags == 0);
  const auto made = cle::to_dlpack<versioned>(std::as_const(array));
  CHECK(made->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
  CHECK(made->version.major == DLPACK_MAJOR_VERSION);
  const auto host = cle::pull(array);
  const auto shown = cle::to_dlpack<versioned>(host.view());
  CHECK(cle::dlpack_view<const std::int16_t, 1>(*shown)[1] == 5);
  REQUIRE_FAILS((cle::dlpack_view<std::int16_t, 1>(*shown)), cle::argument_error, "read-only");

  producer<versioned> source(kDLOpenCL, {2, 3, 4}, {12, 4, 1}, 0);
  source.managed.version = {DLPACK_MAJOR_VERSION, 99};
  source.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  REQUIRE_FAILS((cle::borrow_dlpack<std::int16_t, 3>(source.give())), cle::argument_error,
                "read-only");
  CHECK(pixels_of(cle::borrow_dlpack<const std::int16_t, 3>(source.give())) == source.expected());
  const auto copied = cle::from_dlpack<std::int16_t, 3>(source.give());
  CHECK(copied.native_handle() != source.buffer());
  CHECK(pixels_of(copied) == source.expected());
  source.managed.version.major = DLPACK_MAJOR_VERSION + 1;
  REQUIRE_FAILS((cle::from_dlpack<std::int16_t, 3>(source.give())), cle::unsupported_error,
                "was built for");
  cle::default_device().trim();
  CHECK(source.deletions == 4);
}

#else

TEST_CASE("versioned tensors") { SKIP("this dlpack.h is older than 1.0"); }

#endif

TEST_CASE("a tensor of bool is a mask of uint8") {
  const std::vector<std::uint8_t> flags{1, 0, 0, 1, 1};
  const auto as_bool = [](cle::dlpack_ptr<> tensor) {
    tensor->dl_tensor.dtype.code = 6;  // kDLBool, from DLPack 0.8 on
    return tensor;
  };
  const auto on_device = [&] { return as_bool(cle::to_dlpack(cle::push(flags))); };
  auto on_host = as_bool(cle::to_dlpack(cle::pull(cle::push(flags))));
  CHECK(cle::dlpack_view<const std::uint8_t, 1>(*on_host)[3] == 1);
  CHECK(support::values_of(cle::pull(cle::from_dlpack<std::uint8_t, 1>(std::move(on_host)))) ==
        flags);
  CHECK(support::values_of(cle::pull(cle::borrow_dlpack<std::uint8_t, 1>(on_device()))) == flags);
  REQUIRE_FAILS((cle::from_dlpack<std::int8_t, 1>(on_device())), cle::argument_error,
                "take a mask as uint8");
}

TEST_CASE("a tile that goes out as a tensor needs a halo") {
  const std::vector<float> pixels{1, 2, 3, 4, 5, 6, 7};
  const auto lend = [](cle::device_array<float, 1>& tile) {
    return cle::from_dlpack<float, 1>(cle::to_dlpack(tile)).clone();
  };
  REQUIRE_FAILS(cle::apply_tiled(pixels, lend), cle::argument_error, "to_dlpack takes the pixels");
  CHECK(support::values_of(cle::apply_tiled(pixels, lend, {.halo = 0, .largest_tile = {3}})) ==
        pixels);
}
