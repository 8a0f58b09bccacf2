#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <clespan/base/environment.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/runtime/disk_cache.hpp>

namespace cle = clespan;

/// Requires that `expression` throws `Error`, with `words` in its message.
#define REQUIRE_FAILS(expression, Error, words) \
  REQUIRE_THROWS_MATCHES(                       \
      static_cast<void>(expression), Error,     \
      Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring(words)))

namespace support {

/// Whether this is `./run test --full`, which builds kernels for every combination of types.
inline bool full() { return !cle::detail::environment("CLESPAN_TEST_FULL").empty(); }

/// Whether this is the second run, with a GPU's kernels, of a test that is not `--full`. A CPU
/// driver builds those slowly, so cases that reach no new kernel code may be left to the first run.
inline bool sparing() { return !full() && cle::detail::environment("CLESPAN_KERNELS") == "gpu"; }

inline void skip_if_sparing() {
  if (sparing()) SKIP("left to the run with the device's own kernels");
}

/// A file of the public test images. Skips the test case where they are absent.
inline std::filesystem::path data_file(const std::string& name) {
  const auto folder = cle::detail::environment("CLESPAN_TEST_DATA");
  if (folder.empty()) SKIP("CLESPAN_TEST_DATA is not set");
  return std::filesystem::path(folder) / name;
}

/// A new, empty folder that is removed with this object.
class scratch_folder {
 public:
  scratch_folder()
      : path_(std::filesystem::temp_directory_path() /
              ("clespan-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder(scratch_folder&&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  scratch_folder& operator=(scratch_folder&&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Seeded, uniform pixels from `lowest` to `highest`.
template <class T, std::size_t Rank>
cle::host_array<T, Rank> random_pixels(const cle::shape<Rank>& extents, unsigned seed,
                                       std::type_identity_t<T> lowest = 0,
                                       std::type_identity_t<T> highest = 100) {
  using integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using distribution =
      std::conditional_t<std::is_integral_v<T>, std::uniform_int_distribution<integer>,
                         std::uniform_real_distribution<double>>;
  std::mt19937_64 engine(seed);
  distribution draw(lowest, highest);
  cle::host_array<T, Rank> pixels(extents);
  for (T& value : pixels) value = static_cast<T>(draw(engine));
  return pixels;
}

/// The pixels in row-major order, in a form that Catch2 compares and prints.
template <class T, std::size_t Rank>
std::vector<T> values_of(const cle::host_array<T, Rank>& pixels) {
  return {pixels.begin(), pixels.end()};
}

inline std::array<bool, 3> known_steps(const cle::voxel_spacing& spacing) {
  return {spacing.is_known(0), spacing.is_known(1), spacing.is_known(2)};
}

}  // namespace support
