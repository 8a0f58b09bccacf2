// Every file of the collection that builds under its own project's preamble builds under ours.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/clij/registry.hpp>
#include <clespan/core.hpp>
#include <clespan/launch/user_kernel.hpp>

#include "support/support.hpp"

namespace {

constexpr std::array<std::string_view, 7> broken_upstream{"matrix_multiply_float_buffer",
                                                          "mean_z_projection_bounded_3d_2d_x",
                                                          "minimum_z_projection_bounded_3d_2d_x",
                                                          "piv",
                                                          "variance_projection_x",
                                                          "watershed_detect_maxima_region_box_2d",
                                                          "watershed_detect_maxima_region_box_3d"};

bool has(std::string_view words, std::string_view part) {
  return words.find(part) != std::string_view::npos;
}

// Most files build their positions by hand, and so fix the rank of each array.
std::size_t rank_of(std::string_view file, std::string_view array) {
  if (array == "flag_dst" || array == "dst_histogram") return 3;
  if (file == "set_plane_2d_x" || (has(file, "reslice_radial") && array == "dst")) return 3;
  if (has(file, "_matrix_to_mesh")) return array == "dst_mesh" ? 3 : 2;
  if (has(file, "projection")) return array.starts_with("dst") ? 2 : 3;
  if (file == "copy_slice_from_3d_x") return array == "dst" ? 2 : 3;
  if (file == "copy_slice_to_3d_x") return array == "src" ? 2 : 3;
  if (has(file, "stack_with_plane")) return array == "mask" || array == "src1" ? 2 : 3;
  if (has(file, "3d_2d")) return array.starts_with("dst") ? 2 : 3;
  return has(file, "2d") ? 2 : 3;
}

bool is_sampled(std::string_view file, std::string_view array) {
  return has(file, "_interpolat") && (array == "src" || array == "input");
}

// The arrays of a launch are known only at run time here, so this goes below the typed interface.
void build(const cle::kernel_source& file, const cle::kernel& kernel) {
  namespace detail = cle::detail;
  detail::user_kernel& erased = *detail::access::state(kernel);
  const cle::stream line = cle::default_device().default_stream();
  REQUIRE(erased.is_dialect());
  std::vector<detail::array_ref> arrays;
  std::vector<detail::dialect_array> bound;
  arrays.reserve(erased.dialect().parameters.size());
  for (const detail::dialect_parameter& parameter : erased.dialect().parameters) {
    if (!parameter.is_array) continue;
    arrays.push_back(detail::allocate(
        line, cle::pixel_type::float32, detail::dims(rank_of(file.name, parameter.name), 2), "test",
        is_sampled(file.name, parameter.name) ? cle::memory_type::image
                                              : cle::memory_type::buffer));
    bound.push_back({parameter.name, &arrays.back(), parameter.role == detail::array_role::output});
  }
  erased.variant(detail::device_of(line), bound);
}

}  // namespace

TEST_CASE("the 300 sound files of the collection build") {
  const cle::device chosen = cle::default_device();
  const cle::device_info& device = chosen.info();
  if (!device.supports_images || !device.supports_double) SKIP("some need images, one double");
  STATIC_REQUIRE(cle::clij::registry.size() == 307);
  const cle::program_options options{
      .defines = {{"MAX_ARRAY_SIZE", 27}, {"NUMBER_OF_HISTOGRAM_BINS", 16}}};
  std::size_t files = 0;
  for (const cle::kernel_source* file : cle::clij::registry) {
    if (std::count(broken_upstream.begin(), broken_upstream.end(), file->name) > 0) continue;
    if (files++ % 4 != 0 && !support::full()) continue;
    INFO(file->name);
    const cle::program program(*file, options);
    CHECK_FALSE(program.kernel_names().empty());
    for (const std::string& name : program.kernel_names()) {
      CHECK_NOTHROW(build(*file, program[name]));
    }
  }
  CHECK(files == 300);
}

TEST_CASE("a file that is broken upstream says where") {
  auto volume = cle::create(cle::shape{2, 2, 2});
  auto plane = cle::create(cle::shape{2, 2});
  const cle::program program(cle::clij::registry["minimum_z_projection_bounded_3d_2d_x"]);
  REQUIRE_FAILS(program.kernel()(plane, volume, 0, 1), cle::build_error, "CONVERT_");
}
