#include <support/support.hpp>

#include <algorithm>
#include <clocale>
#include <cstring>
#include <locale>
#include <numeric>

#include <clespan/clespan.hpp>
#include <clespan/runtime/device_list.hpp>

#include "jobs.hpp"
#include "scoped_variable.hpp"
#include "shim.hpp"

using support::values_of;

namespace {

template <class T>
void overwrite(std::span<char> answer, T value) {
  std::memcpy(answer.data(), &value, sizeof(T));
}

/// A device with no double precision, images or 64-bit atomics, whose compiler refuses them too.
shim::behaviour minimal_device() {
  shim::behaviour minimal;
  minimal.edit = [](const void* /*device*/, unsigned key, std::span<char> answer) {
    if (key == CL_DEVICE_EXTENSIONS) std::fill(answer.begin(), answer.end() - 1, ' ');
    if (key == CL_DEVICE_IMAGE_SUPPORT) overwrite<cl_bool>(answer, CL_FALSE);
    if (key == CL_DEVICE_DOUBLE_FP_CONFIG) overwrite<cl_device_fp_config>(answer, 0);
  };
  const auto forbid = [&](const char* word) {
    minimal.prelude += cle::detail::text({"#undef ", word, "\n#define ", word, " @lacking\n"});
  };
  for (const char* word :
       {"double", "double2", "double4", "convert_double", "as_double", "image2d_t", "image3d_t"}) {
    forbid(word);
  }
  // NVIDIA's header spells the 32-bit atomics with the names of the 64-bit ones.
  minimal.prelude += "#ifndef __NV_CL_C_VERSION\n";
  for (const char* word :
       {"atom_add", "atom_inc", "atom_min", "atom_max", "atom_or", "atom_xchg", "atom_cmpxchg"}) {
    forbid(word);
  }
  minimal.prelude += "#endif\n";
  minimal.prelude += "#undef cl_khr_fp64\n#undef cl_khr_int64_base_atomics\n";
  return minimal;
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("a device without fp64, images or 64-bit atomics runs everything, or names its lack") {
  const support::scratch_folder cache;
  const scoped_variable place("CLESPAN_CACHE_DIR", cache.path().string());
  const scoped_variable kind("CLESPAN_KERNELS", "gpu");
  const shim::scope driver(minimal_device());
  const jobs::cold_device device;
  const auto needs_double = cle::program::from_string("kernel void k(global double* x) {}");
  REQUIRE_THROWS_AS(needs_double.build(device.get()), cle::build_error);

  REQUIRE_FAILS(jobs::count_blocks(device.stream(), 1, cle::pixel_type::float64),
                cle::unsupported_error, "no double precision");
  REQUIRE_FAILS(cle::create<cle::memory_type::image>(cle::shape{3, 5}, device.get()),
                cle::unsupported_error, "has no float32 images");
  CHECK(cle::pull(cle::push(std::vector{0.1}, device.get()).clone())[0] == 0.1);
  for (std::uint8_t tag = 0; tag < static_cast<std::uint8_t>(cle::pixel_type::float64); ++tag) {
    const auto type = static_cast<cle::pixel_type>(tag);
    CAPTURE(cle::name_of(type));
    if (support::full() || type == cle::pixel_type::int64) {
      CHECK(jobs::count_blocks(device.stream(), 2, type));
    }
  }
}

TEST_CASE("without fp64, blurs and means keep wide integers flat") {
  const support::scratch_folder cache;
  const scoped_variable place("CLESPAN_CACHE_DIR", cache.path().string());
  const shim::scope driver(minimal_device());
  const jobs::cold_device device;
  const std::vector<std::uint32_t> pixels(35, 20'000'001);
  const auto flat = cle::push(cle::mdspan(pixels.data(), 5, 7), device.get());
  auto result = cle::create_like(flat);
  cle::gaussian_blur(flat, result, 1);
  CHECK(values_of(cle::pull(result)) == pixels);
  for (const auto shape : {cle::connectivity::box, cle::connectivity::sphere}) {
    cle::mean_filter(flat, result, 2, shape);
    CHECK(values_of(cle::pull(result)) == pixels);
  }
}

TEST_CASE("a driver that computes wrong pixels is refused, and a sound one is checked once") {
  const support::scratch_folder cache;
  const scoped_variable place("CLESPAN_CACHE_DIR", cache.path().string());
  const auto open = [](const std::string& prelude) {
    const shim::scope driver({.prelude = prelude});
    return jobs::cold_device().stream();
  };
  const std::string faulty = "#define float int\n";
  for (int attempt = 0; attempt < 2; ++attempt)
    REQUIRE_FAILS(open(faulty), cle::device_error, "computes wrong pixels");
  CHECK_NOTHROW(open(""));
  CHECK_NOTHROW(open(faulty));
}

TEST_CASE("a device that cannot run the library says why") {
  const auto refuses = [](unsigned changed, std::string_view bytes, const char* cause) {
    const shim::scope driver({.edit = [=](const void*, unsigned key, std::span<char> answer) {
      if (key == changed) bytes.copy(answer.data(), answer.size());
    }});
    REQUIRE_FAILS(jobs::cold_device().stream(), cle::device_error, cause);
  };
  const std::string no(sizeof(cl_bool), '\0');
  refuses(CL_DEVICE_AVAILABLE, no, "it is not available");
  refuses(CL_DEVICE_COMPILER_AVAILABLE, no, "has no kernel compiler");
  refuses(CL_DEVICE_VERSION, "OpenCL 1.1", "1.2 is needed");
  refuses(CL_DEVICE_PROFILE, "EMBEDDED", "no 64-bit integers");
}

TEST_CASE("the environment lowers the size of groups and local memory") {
  const scoped_variable kind("CLESPAN_KERNELS", "portable");
  const scoped_variable memory("CLESPAN_LOCAL_MEMORY", "16384");
  {
    const scoped_variable group("CLESPAN_GROUP_SIZE", "100");
    const jobs::cold_device device;
    CHECK(cle::detail::device_of(device.stream()).tuning.group == 64);
    CHECK(jobs::count_blocks(device.stream(), 2));
  }
  const scoped_variable group("CLESPAN_GROUP_SIZE", "many");
  REQUIRE_FAILS(jobs::cold_device(), cle::argument_error, "CLESPAN_GROUP_SIZE is 'many'");
}

TEST_CASE("operations take smaller groups where a kernel's own limit is lower") {
  const support::scratch_folder cache;
  const scoped_variable place("CLESPAN_CACHE_DIR", cache.path().string());
  const scoped_variable kind("CLESPAN_KERNELS", "gpu");
  const auto group_of = [](const jobs::cold_device& device) {
    return cle::detail::device_of(device.stream()).current_tuning().group;
  };
  std::size_t limit = 200;
  const shim::scope driver({.edit = [&](const void*, unsigned key, std::span<char> answer) {
    if (key == CL_KERNEL_WORK_GROUP_SIZE) overwrite(answer, limit);
  }});
  {
    const jobs::cold_device device;
    if (group_of(device) < 256) SKIP("the device's groups are small already");
    auto counter = cle::push(std::vector{1, 2}, device.get());
    counter += 1;
    CHECK(values_of(cle::pull(counter)) == std::vector{2, 3});
    CHECK(group_of(device) == 128);
    limit = 64;
    cle::subtract_image_from_scalar(counter, counter, 9);
    CHECK(values_of(cle::pull(counter)) == std::vector{7, 6});
    limit = 32;
    CHECK(jobs::count_blocks(device.stream(), 2));
    CHECK(group_of(device) == 32);
  }
  CHECK(group_of(jobs::cold_device()) == 32);
}

TEST_CASE("a kernel that does not build carries the log, and blocks no other") {
  const cle::stream line;
  for (int attempt = 0; attempt < 2; ++attempt) {
    REQUIRE_FAILS(jobs::add_amount(line, "-DAMOUNT=no_such_amount"), cle::build_error,
                  "undeclared identifier 'no_such_amount'");
  }
  CHECK(jobs::add_amount(line));
}

TEST_CASE("generated source is valid under a decimal-comma locale") {
  // Streams follow the C++ locale; printf and to_string follow the C one.
  const std::locale classic = std::locale::global({std::locale::classic(), new decimal_comma});
  const bool installed = std::setlocale(LC_NUMERIC, "de_DE.UTF-8") != nullptr;
  {
    const jobs::cold_device device;
    CHECK(jobs::count_blocks(device.stream(), 3));
    auto array = cle::push(std::vector{1.0F}, device.get());
    cle::program::from_string("kernel void scale(global float* x) { x[0] *= FACTOR; }",
                              {.defines = {{"FACTOR", 1234.5F}}})["scale"](array);
    CHECK(cle::pull(array)[0] == 1234.5F);
  }
  std::locale::global(classic);
  if (!installed) SKIP("only the C++ locale was tested: de_DE.UTF-8 is not installed");
}

TEST_CASE("the default is the discrete GPU, though integrated ones have more memory",
          "[.ranking]") {
  const auto real = cle::devices();
  if (real.size() < 2) SKIP("there is only one device");
  const void* const discrete = real.back().native_handle();
  const shim::scope driver({.edit = [=](const void* device, unsigned key, std::span<char> answer) {
    if (key == CL_DEVICE_TYPE) overwrite<cl_device_type>(answer, CL_DEVICE_TYPE_GPU);
    if (key == CL_DEVICE_HOST_UNIFIED_MEMORY) overwrite<cl_bool>(answer, device != discrete);
    if (key == CL_DEVICE_GLOBAL_MEM_SIZE) {
      overwrite(answer, cl_ulong{1} << (device == discrete ? 30U : 40U));
    }
  }});
  cle::detail::device_list& list = cle::detail::known_devices();
  list.borrowed = list.found;  // keeps them reachable while they are listed afresh
  list.listed = false;
  list.selected = nullptr;
  const scoped_variable no_choice("CLESPAN_DEVICE", std::nullopt);
  CHECK(cle::default_device().native_handle() == discrete);
  CHECK(cle::find_device("gpu").native_handle() == discrete);
  REQUIRE_FAILS(cle::find_device("cpu"), cle::device_error, "no device matches 'cpu'");
}

TEST_CASE("two devices work side by side, and copy to each other", "[.two-devices]") {
  const auto all = cle::devices();
  if (all.size() < 2) SKIP("there is only one device");
  const cle::device first = all.front();
  const cle::device second = all.back();
  const auto pixels = support::random_pixels<int>(cle::shape{5, 7}, 1);
  auto here = cle::push(pixels, first);
  CHECK(jobs::add_amount(first.default_stream()));
  CHECK(jobs::add_amount(cle::select_device(second).default_stream()));
  CHECK(jobs::add_amount(first.default_stream()));

  auto there = cle::create_like(here, second);
  REQUIRE_FAILS(cle::add_image_and_scalar(here, there, 1), cle::argument_error,
                cle::detail::text({"is on device 0 (", first.name(), "), but the operation runs ",
                                   "on device ", second.index()}));
  cle::copy(here, there);
  CHECK(values_of(cle::pull(there)) == values_of(pixels));
  cle::copy(there.slice(1, 6), here.slice(1, 0));
  auto expected = pixels.clone();
  for (int y = 0; y < 5; ++y) expected(y, 0) = pixels(y, 6);
  CHECK(values_of(cle::pull(here)) == values_of(expected));

  // More than the host holds at a time on the way.
  std::vector<int> large((std::size_t{16} << 20U) + 3);
  std::iota(large.begin(), large.end(), 0);
  auto distant = cle::create_like(large, second);
  cle::copy(cle::push(large, first), distant);
  CHECK((values_of(cle::pull(distant)) == large));
}

TEST_CASE("results are right where work-groups hold one item", "[.groups-of-one]") {
  for (const cle::device& device : cle::devices()) {
    if (device.info().max_work_group_size != 1) continue;
    CHECK(jobs::count_blocks(device.default_stream(), 4));
    const auto pixels = support::random_pixels<std::uint16_t>(cle::shape{100'003}, 2, 5, 60'000);
    const auto array = cle::push(pixels, device);
    CHECK(cle::minimum_of_all_pixels(array) == *std::min_element(pixels.begin(), pixels.end()));
    CHECK(cle::maximum_of_all_pixels(array) == *std::max_element(pixels.begin(), pixels.end()));
    return;
  }
  SKIP("no driver here obeys POCL_MAX_WORK_GROUP_SIZE");
}

TEST_CASE("with no platform there are no devices, and errors say what to install",
          "[.no-platform]") {
  CHECK(cle::devices().empty());
  REQUIRE_FAILS(cle::default_device(), cle::device_error, "Install the OpenCL driver");
  REQUIRE_FAILS(cle::push(std::vector{1}), cle::device_error, "pocl-opencl-icd");
  CHECK(cle::device_array<float, 2>().empty());
}
