#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include <clespan/base/pixel.hpp>

// The result types of expressions. These run while compiling for the public types, and at run time
// for terms.

namespace clespan::detail {

/// A scalar adapts to the arrays beside it.
struct operand_type {
  pixel_type type;
  bool is_scalar = false;
};

enum class binary : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  both,
  either,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  not_equal
};

constexpr bool is_real(pixel_type type) { return facts(type).is_real; }

constexpr pixel_type integer_type(std::size_t bytes, bool is_signed) {
  return static_cast<pixel_type>((2 * std::countr_zero(bytes)) + (is_signed ? 0 : 1));
}

/// The smallest type with the values of both; int64 for uint64 beside a signed type.
constexpr pixel_type common_type(operand_type a, operand_type b) {
  if (is_real(a.type) || is_real(b.type)) return real_type({a.type, b.type});
  if (a.is_scalar != b.is_scalar) return a.is_scalar ? b.type : a.type;
  const bool is_signed = facts(a.type).is_signed || facts(b.type).is_signed;
  const auto room = [&](pixel_type type) {
    return facts(type).bytes * (facts(type).is_signed == is_signed ? 1 : 2);
  };
  return integer_type((std::min)((std::max)(room(a.type), room(b.type)), std::size_t{8}),
                      is_signed);
}

constexpr pixel_type arithmetic_type(binary op, operand_type a, operand_type b) {
  if (is_real(a.type) || is_real(b.type)) return real_type({a.type, b.type});
  if (op != binary::subtract && common_type(a, b) == pixel_type::uint64) return pixel_type::uint64;
  const auto is_small = [](operand_type x) {
    return facts(x.type).bytes <= 2 || (x.is_scalar && x.type == pixel_type::int32);
  };
  const auto is_short_array = [](operand_type x) {
    return !x.is_scalar && facts(x.type).bytes == 2;
  };
  const bool large_product = op == binary::multiply && is_short_array(a) && is_short_array(b);
  return is_small(a) && is_small(b) && !large_product ? pixel_type::int32 : pixel_type::int64;
}

constexpr pixel_type result_type(binary op, operand_type a, operand_type b) {
  if (op >= binary::both) return pixel_type::uint8;
  if (op >= binary::minimum) return common_type(a, b);
  return op == binary::divide ? real_type({a.type, b.type}) : arithmetic_type(op, a, b);
}

/// Of `-a`.
constexpr pixel_type negated_type(pixel_type a) {
  return arithmetic_type(binary::subtract, {pixel_type::int32, true}, {a});
}

/// Of `abs(a)`.
constexpr pixel_type magnitude_type(pixel_type a) {
  return facts(a).is_signed ? negated_type(a) : a;
}

/// The C++ type that a tag stands for.
template <pixel_type Type>
using type_named = std::tuple_element_t<
    static_cast<std::size_t>(Type),
    std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
               std::int64_t, std::uint64_t, float, double>>;

}  // namespace clespan::detail
