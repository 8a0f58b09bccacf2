#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/core.hpp>

namespace cle = clespan;

namespace parity {

/// The inputs that harness.py makes, under the same names.
struct images {
  cle::device_array<float, 3> volume;
  cle::device_array<float, 3> other_volume;
  cle::device_array<float, 2> plane;
  cle::device_array<float, 2> other_plane;
  cle::device_array<std::uint16_t, 3> words;
  cle::device_array<std::uint8_t, 3> mask;
  cle::device_array<std::uint8_t, 3> other_mask;
  cle::device_array<std::uint8_t, 2> plane_mask;
  cle::device_array<std::uint32_t, 3> labels;
};

/// Runs a family's cases on one set of inputs, and hands their results to compare.py.
class cases {
 public:
  cases(const images& inputs, std::string folder) : in(inputs), folder_(std::move(folder)) {}

  const images& in;

  /// Saves an array, a number or a list of numbers under the name of its case.
  template <class Result>
  void operator()(const std::string& name, const Result& result) const {
    if constexpr (std::is_arithmetic_v<Result>) {
      save(name, {}, {static_cast<double>(result)});
    } else if constexpr (cle::readable<Result>) {
      const auto extents = result.shape();
      std::vector<double> values(extents.size());
      cle::pull<double>(result, values);
      save(name, {extents.begin(), extents.end()}, values);
    } else {
      const std::vector<double> values(std::begin(result), std::end(result));
      save(name, {values.size()}, values);
    }
  }

 private:
  void save(const std::string& name, const std::vector<std::size_t>& extents,
            const std::vector<double>& values) const;

  std::string folder_;
};

/// Makes a file's cases known to the program: `const parity::family known("filter", run_cases);`
struct family {
  family(const char* family_name, void (*run_cases)(const cases&)) noexcept
      : name(family_name), run(run_cases), next(first()) {
    first() = this;
  }

  static const family*& first() noexcept {
    static const family* head = nullptr;
    return head;
  }

  const char* name;
  void (*run)(const cases&);
  const family* next;
};

}  // namespace parity
