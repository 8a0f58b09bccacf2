#pragma once

// From the numbers that a file stores to the values that they stand for.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <clespan/io/impl/conversion.hpp>
#include <clespan/io/impl/strided.hpp>

namespace clespan::detail {

struct sample_coding {
  pixel_type stored = pixel_type::uint8;  // uint16 for half floats
  std::endian order = std::endian::little;
  bool is_half = false;
  double slope = 1;
  double intercept = 0;
  unsigned bits = 0;  // that count, if not all of an integer's do

  [[nodiscard]] std::size_t bytes() const { return facts(stored).bytes; }
  [[nodiscard]] bool rescales() const { return slope != 1 || intercept != 0; }

  /// The least of int16, int32, float and double that holds any rescaled value.
  [[nodiscard]] pixel_type rescaled_type() const {
    const pixel_facts& type = facts(stored);
    if (type.is_real) return stored;
    const double levels = std::ldexp(1, static_cast<int>(bits > 0 ? bits : 8 * type.bytes));
    const double least = type.is_signed ? -levels / 2 : 0;
    const double a = (least * slope) + intercept;
    const double b = ((least + levels - 1) * slope) + intercept;
    const auto fits = [&](double limit) {
      return slope == std::floor(slope) && intercept == std::floor(intercept) &&
             (std::min)(a, b) >= -limit && (std::max)(a, b) < limit;
    };
    if (fits(0x1p15)) return pixel_type::int16;
    if (fits(0x1p31)) return pixel_type::int32;
    return type.bytes <= 2 ? pixel_type::float32 : pixel_type::float64;
  }

  [[nodiscard]] pixel_type value_type() const {
    if (is_half) return pixel_type::float32;
    return rescales() ? rescaled_type() : stored;
  }

  /// Whether values of `type` can take the place of their samples.
  [[nodiscard]] bool decodes_in_place(pixel_type type) const {
    return type == stored && !is_half && !rescales();
  }

  /// Spoils the samples. `type` is value_type(), or a rescaled_type() at least as wide.
  void decode(void* samples, std::size_t count, pixel_type type, void* values) const {
    reorder_bytes(samples, count, bytes(), order);
    if (bits > 0 && bits < 8 * bytes()) drop_other_bits(samples, count);
    if (decodes_in_place(type)) {
      if (values != samples) std::memcpy(values, samples, count * bytes());
    } else if (is_half) {
      const auto* halves = static_cast<const std::uint16_t*>(samples);
      std::transform(halves, halves + count, static_cast<float*>(values), float_of_half);
    } else if (type == pixel_type::int16) {
      rescale(samples, count, static_cast<std::int16_t*>(values));
    } else if (type == pixel_type::int32) {
      rescale(samples, count, static_cast<std::int32_t*>(values));
    } else if (type == pixel_type::float32) {
      rescale(samples, count, static_cast<float*>(values));
    } else {
      rescale(samples, count, static_cast<double*>(values));
    }
  }

 private:
  void drop_other_bits(void* samples, std::size_t count) const {
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    const std::uint64_t sign = facts(stored).is_signed ? (mask / 2) + 1 : 0;
    const auto drop = [=](auto* words) {
      for (std::size_t index = 0; index < count; ++index) {
        const std::uint64_t kept = words[index] & mask;
        words[index] = static_cast<std::remove_pointer_t<decltype(words)>>((kept ^ sign) - sign);
      }
    };
    if (bytes() == 1) drop(static_cast<std::uint8_t*>(samples));
    if (bytes() == 2) drop(static_cast<std::uint16_t*>(samples));
    if (bytes() == 4) drop(static_cast<std::uint32_t*>(samples));
  }

  template <class Value>
  void rescale(const void* samples, std::size_t count, Value* values) const {
    visit_pixel_type(stored, [&, a = slope, b = intercept](auto zero) {
      const auto* from = static_cast<const decltype(zero)*>(samples);
      for (std::size_t index = 0; index < count; ++index) {
        values[index] = static_cast<Value>((static_cast<double>(from[index]) * a) + b);
      }
    });
  }
};

}  // namespace clespan::detail
