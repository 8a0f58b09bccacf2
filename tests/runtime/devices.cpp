#include <support/support.hpp>

#include <sstream>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <fstream>

#include <clespan/core.hpp>

using cle::detail::text;
using support::values_of;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Puts the default device and its budget back as they were, and starts from an empty pool.
class device_settings {
 public:
  device_settings() { device.trim(); }
  device_settings(const device_settings&) = delete;
  device_settings(device_settings&&) = delete;
  device_settings& operator=(const device_settings&) = delete;
  device_settings& operator=(device_settings&&) = delete;
  ~device_settings() {
    device.set_memory_budget(device.info().memory_bytes);
    cle::select_device(device);
  }

  cle::device device = cle::default_device();
};

auto bytes(std::size_t count, const cle::placement& where = {}) {
  return cle::create<std::uint8_t>(cle::shape{count}, where);
}

}  // namespace

TEST_CASE("every listed device describes itself and is found by its index") {
  const auto all = cle::devices();
  REQUIRE_FALSE(all.empty());
  for (std::size_t index = 0; index < all.size(); ++index) {
    const cle::device& device = all[index];
    const cl::Device native = device.native();
    CHECK(device.index() == index);
    CHECK(cle::find_device(text({index})) == device);
    CHECK(cle::find_device(index) == device);
    CHECK(native.getInfo<CL_DEVICE_NAME>().starts_with(device.name()));
    CHECK(device.info().max_buffer_bytes == native.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    CHECK(device.info().compute_units == native.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    CHECK(device.info().supports_double == (native.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0));
    std::ostringstream out;
    out << device;
    CHECK(out.str() == device.name() + " (" + device.info().platform + ")");
  }
}

TEST_CASE("a device is found by part of its name in any case, by platform or by type") {
  const cle::device chosen = cle::default_device();
  const cle::device_info& info = chosen.info();
  std::string shouted = info.name.substr(1);
  for (char& letter : shouted) letter = static_cast<char>(std::toupper(letter));
  CHECK(cle::find_device(shouted).name() == info.name);
  CHECK(cle::find_device(info.platform).info().platform == info.platform);
  if (info.type != cle::device_type::other) {
    CHECK(cle::find_device(info.type == cle::device_type::gpu ? "GPU" : "CPU").info().type ==
          info.type);
  }
}

TEST_CASE("a name that matches nothing is an error that lists the devices") {
  const cle::device before = cle::default_device();
  REQUIRE_FAILS(cle::select_device("abacus"), cle::device_error, "no device matches 'abacus'");
  REQUIRE_FAILS(cle::find_device("99"), cle::device_error, "0: " + cle::devices()[0].name());
  REQUIRE_FAILS(cle::select_device(-1), cle::device_error, "no device matches index -1");
  CHECK(cle::default_device() == before);
}

TEST_CASE("an extension is matched as a whole word") {
  cle::device_info info;
  info.extensions = "cl_khr_fp64 cl_khr_icd";
  CHECK(info.has_extension("cl_khr_fp64"));
  CHECK(info.has_extension("cl_khr_icd"));
  CHECK_FALSE(info.has_extension("cl_khr_fp"));
}

TEST_CASE("devices rank by kind, and then by memory") {
  const auto make = [](cle::device_type type, bool shares_host_memory, std::size_t memory,
                       const char* name = "", const char* obstacle = "") {
    cle::device_info info;
    info.name = name;
    info.obstacle = obstacle;
    info.type = type;
    info.shares_host_memory = shares_host_memory;
    info.memory_bytes = memory;
    return info;
  };
  using enum cle::device_type;
  const std::array best_first{make(gpu, false, 2),
                              make(gpu, false, 1),
                              make(gpu, true, 30),
                              make(other, false, 40),
                              make(cpu, true, 50),
                              make(other, true, 70, "Intel(R) FPGA Emulation Device"),
                              make(cpu, true, 60, "llvmpipe (LLVM 19.1.7, 256 bits)"),
                              make(gpu, false, 80, "", "it is not available")};
  for (std::size_t a = 0; a < best_first.size(); ++a) {
    for (std::size_t b = 0; b < best_first.size(); ++b) {
      CHECK(cle::detail::is_better_device(best_first[a], best_first[b]) == (a < b));
    }
  }
}

TEST_CASE("selecting a device moves new arrays only") {
  if (cle::devices().size() < 2) SKIP("there is only one device");
  const device_settings first;
  const cle::device second = cle::devices()[first.device.index() == 0 ? 1 : 0];
  auto old = cle::push(std::vector{1, 2, 3});
  CHECK(cle::select_device(text({second.index()})) == second);
  CHECK(cle::default_device() == second);
  CHECK(cle::push(std::vector{4}).device() == second);
  CHECK(cle::stream().device() == second);
  CHECK(cle::create_like(old).device() == first.device);
  CHECK(values_of(cle::pull(old.clone())) == std::vector{1, 2, 3});
  old.resize({100'000});
  CHECK(old.device() == first.device);
  REQUIRE_FAILS(old.set_stream(second.default_stream()), cle::argument_error,
                text({"the stream is on device ", second.index()}));
}

TEST_CASE("CLESPAN_DEVICE=1 makes the second device the default", "[.second]") {
  if (cle::devices().size() < 2) SKIP("there is only one device");
  CHECK(cle::default_device() == cle::devices()[1]);
}

TEST_CASE("a CLESPAN_DEVICE that matches nothing is an error, not a fallback", "[.unknown]") {
  REQUIRE_FAILS(bytes(1), cle::device_error, "no device matches CLESPAN_DEVICE='abacus'");
  const cle::device chosen = cle::select_device(0);  // an index, not a null pointer
  CHECK(bytes(1).device() == chosen);
}

TEST_CASE("the pool recycles memory, and reports it") {
  const device_settings settings;
  const cle::device device = settings.device;
  device.reset_peak_memory();
  const std::size_t allocations = device.memory().allocations;
  {
    const auto a = bytes(mebibyte);
    const auto b = bytes(2 * mebibyte);
    CHECK(device.memory().used_bytes == 3 * mebibyte);
  }
  CHECK(device.memory().used_bytes == 0);
  CHECK(device.memory().cached_bytes == 3 * mebibyte);
  for (std::size_t less = 0; less < 100; ++less) static_cast<void>(bytes(mebibyte - less));
  CHECK(device.memory().allocations == allocations + 2);
  CHECK(device.memory().peak_bytes == 3 * mebibyte);

  device.reset_peak_memory();
  device.trim();
  CHECK(device.memory().peak_bytes == 0);
  CHECK(device.memory().cached_bytes == 0);
}

TEST_CASE("an array takes at most a sixteenth more than its pixels") {
  for (std::size_t count = 4096; count < 40 * mebibyte; count += count / 3) {
    const std::size_t capacity = bytes(count).capacity_bytes();
    CHECK(capacity >= count);
    CHECK(capacity <= count + (count / 16));
  }
}

TEST_CASE("arrays of ever new sizes leave only so much idle memory behind") {
  const device_settings settings;
  for (std::size_t count = 8 * mebibyte; count < 60 * mebibyte; count += count / 15) {
    static_cast<void>(bytes(count));
    REQUIRE(settings.device.memory().cached_bytes <= (256 + 64) * mebibyte);
  }
}

TEST_CASE("the budget refuses what does not fit, after giving up idle memory") {
  const device_settings settings;
  const cle::device device = settings.device;
  device.set_memory_budget(4 * mebibyte);
  const auto kept = cle::push(std::vector<std::uint8_t>(mebibyte, 7));
  static_cast<void>(bytes(2 * mebibyte));
  CHECK(device.memory().cached_bytes == 2 * mebibyte);
  {
    const auto rest = bytes(3 * mebibyte);
    CHECK(device.memory().cached_bytes == 0);
    REQUIRE_FAILS(kept.clone(), cle::out_of_memory,
                  "clone: needs 1048576 bytes, but 4194304 of the budget of 4194304");
  }
  CHECK(cle::pull(kept.clone())[mebibyte - 1] == 7);

  device.set_memory_budget(mebibyte / 2);
  CHECK(device.memory().cached_bytes == 0);
  REQUIRE_FAILS(bytes(1), cle::out_of_memory, "budget of 524288");
  CHECK(cle::pull(kept)[0] == 7);
}

TEST_CASE("images and hidden temporaries count") {
  const device_settings settings;
  const cle::device device = settings.device;
  if (!device.info().supports_images) SKIP("the device has no images");
  device.reset_peak_memory();
  const std::vector<float> pixels(mebibyte / sizeof(float));
  auto texture = cle::create<cle::memory_type::image>(cle::shape{512, 512});
  CHECK(device.memory().used_bytes == mebibyte);
  cle::push(pixels, texture);
  CHECK(device.memory().peak_bytes == 2 * mebibyte);
  texture.release();
  CHECK(device.memory().used_bytes == 0);
}

TEST_CASE("memory passes to another stream only once its own stream is gone") {
  const device_settings settings;
  const std::vector<std::uint8_t> pixels(mebibyte);
  cl_mem handle = nullptr;
  const cle::stream second;
  std::vector<cle::device_array<std::uint8_t, 1>> held;
  {
    const cle::stream first;
    handle = cle::push(pixels, first).native_handle();
    held.push_back(bytes(mebibyte, second));
    CHECK(held.back().native_handle() != handle);
  }
  CHECK(bytes(mebibyte, second).native_handle() == handle);
}

#ifdef __linux__
TEST_CASE("past a limit on the address space, a CPU's array is out_of_memory",
          "[.][address-limit]") {
  if (cle::default_device().info().type != cle::device_type::cpu) SKIP("the device is no CPU");
  const auto small = cle::push(std::vector{1, 2, 3});
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = (pages * static_cast<std::size_t>(getpagesize())) + (std::size_t{600} << 20U);
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
  const auto fill = [](std::size_t mebibytes) {
    auto array = cle::create<std::uint8_t>(cle::shape{mebibytes << 20U});
    cle::push(std::vector<std::uint8_t>{7}, array.region({0}, {1}));
    return cle::pull(array.region({0}, {1}))[0];
  };
  REQUIRE_THROWS_AS(fill(700), cle::out_of_memory);
  CHECK(fill(100) == 7);
}
#endif
