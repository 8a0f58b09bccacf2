#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include <clespan/engines/pixel_grid.hpp>

namespace clespan::detail {

/// Counts some of an image's pixels, which are a plain buffer, into 64-bit counters.
using pixel_counter = function_ref<array_ref(const operation&, const array_ref&)>;
/// Finds a few words about such pixels.
using part_survey = function_ref<std::vector<std::uint64_t>(const operation&, const array_ref&)>;
/// Values that follow from such pixels one by one.
using part_terms = function_ref<std::vector<term>(const operation&, const array_ref&)>;

/// Of the values that are not NaN.
struct pixel_moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  // of the distances from the mean; only if they were asked for
  double sum = 0;
  whole_number whole_sum{};  // of integers

  void add(const pixel_moments& other);
};

/// An image as an answer about all of its pixels needs it, whether it is in one buffer or in tiles.
/// Each call is one pass.
struct image_parts {
  std::string_view name;  // of the operation
  pixel_type type;
  std::uint64_t size;
  /// The sums of a counter's results, of the given number.
  std::function<pixel_counts(std::size_t, pixel_counter)> count;
  /// The words of one part after another, in the order of their places.
  std::function<std::vector<std::uint64_t>(part_survey)> survey;

  /// The range without NaN of each of `terms` terms, which have the image's type.
  [[nodiscard]] std::vector<value_range> ranges(std::size_t terms, part_terms make) const;
  [[nodiscard]] value_range range() const;
  /// From 0 to 0 if no pixel is finite.
  [[nodiscard]] value_range range_of_finite() const;

  [[nodiscard]] std::vector<double> sums(std::size_t terms, part_terms make) const;

  /// Of the first term. The mean is NaN if there are no values.
  [[nodiscard]] pixel_moments moments(part_terms make, bool with_squares = false) const;

  /// With other pixels of the same type.
  [[nodiscard]] image_parts mapped(const std::function<term(const array_ref&)>& change) const;
};

/// Of a plain buffer. `op` must outlive it.
image_parts in_one_part(const operation& op, const array_ref& src);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/image_parts.ipp>
#endif
