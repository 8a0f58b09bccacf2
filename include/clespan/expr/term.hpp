#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/light_vector.hpp>
#include <clespan/expr/promotion.hpp>
#include <clespan/expr/scalar.hpp>

namespace clespan::detail {

enum class term_role : std::uint8_t {
  pixels,      // of `array`
  table,       // `array` as a pointer
  number,      // `value`, which adapts to the other operands
  constant,    // `bits`, as `type`
  index,       // the raster index of the pixel
  coordinate,  // on the axis that is `bits` from the last
  call         // `code` of `operands`
};

struct term_node;

/// An expression without its static types: what non-template code composes, and store() runs.
/// Arrays and numbers convert to it. It never changes, and its copies share one evaluation.
class term {
 public:
  term(const array_ref& array);
  term(const scalar& value);
  template <class T>
    requires std::is_arithmetic_v<T>
  CLESPAN_HOST_CONTROL term(T value) : term(scalar(value)) {}
  /// A new node, to be filled in through draft().
  term(term_role kind, pixel_type type);
  // Copying only, so that no term is ever left without its node.
  term(const term&) = default;
  term& operator=(const term&) = default;
  ~term() = default;

  [[nodiscard]] const term_node& node() const;
  /// Only for a term that has not been copied yet.
  [[nodiscard]] term_node& draft();
  [[nodiscard]] pixel_type type() const;
  /// Whether it is a number that has not yet been given a type.
  [[nodiscard]] bool is_scalar() const;
  [[nodiscard]] operand_type operand() const { return {type(), is_scalar()}; }
  /// No axes at all if it reads no array.
  [[nodiscard]] const dims& extents() const;
  /// Its first array, whose stream it runs on. There must be one.
  [[nodiscard]] const array_ref& anchor() const;

 private:
  struct holder;

  shared<holder> node_;
};

struct term_node {
  using role = term_role;

  role kind = role::call;
  pixel_type type = pixel_type::float32;
  std::uint64_t bits = 0;
  scalar value = 0;
  array_ref array;
  std::string code;
  light_vector<term> operands;
  dims extents;                            // of a call
  const array_ref* first_array = nullptr;  // of a call, in a node that it keeps alive
};

struct term::holder final : counted {
  term_node node;
};

CLESPAN_HOST_CONTROL inline term::term(term_role kind, pixel_type type) : node_(new holder) {
  node_->node.kind = kind;
  node_->node.type = type;
}
CLESPAN_HOST_CONTROL inline term::term(const array_ref& array)
    : term(term_node::role::pixels, array.type) {
  draft().array = array;
}
CLESPAN_HOST_CONTROL inline term::term(const scalar& value)
    : term(term_node::role::number, value.type) {
  draft().value = value;
}

inline const term_node& term::node() const { return node_->node; }
inline term_node& term::draft() { return node_->node; }
inline pixel_type term::type() const { return node().type; }
inline bool term::is_scalar() const { return node().kind == term_node::role::number; }
inline const dims& term::extents() const {
  return node().kind == term_node::role::pixels ? node().array.extents : node().extents;
}
inline const array_ref& term::anchor() const {
  return node().first_array != nullptr ? *node().first_array : node().array;
}

/// A kernel argument: an integer's low bits, or for a real type the bits of a double.
CLESPAN_HOST_CONTROL inline term constant_term(pixel_type type, std::uint64_t bits) {
  term constant(term_node::role::constant, type);
  constant.draft().bits = bits;
  return constant;
}

/// The raster index of the pixel that is computed, as int64.
CLESPAN_HOST_CONTROL inline term index_term() {
  return {term_node::role::index, pixel_type::int64};
}

/// Its x (0), y (1), z (2) and so on, as int64; 0 on an axis that the result lacks.
CLESPAN_HOST_CONTROL inline term coordinate_term(std::size_t axis_from_last) {
  term coordinate(term_node::role::coordinate, pixel_type::int64);
  coordinate.draft().bits = axis_from_last;
  return coordinate;
}

/// An operand of formula() that is a pointer to all the pixels, for look-ups.
CLESPAN_HOST_CONTROL inline term table_term(const array_ref& array) {
  term table(array);
  table.draft().kind = term_node::role::table;
  return table;
}

/// Widens `extents` to those of another operand, as NumPy does. False if they do not agree.
CLESPAN_HOST_CONTROL inline bool broadcast(dims& extents, const dims& other) {
  dims joint = extents.size() < other.size() ? other : extents;
  for (std::size_t back = 1; back <= (std::min)(extents.size(), other.size()); ++back) {
    const std::size_t a = extents[extents.size() - back];
    const std::size_t b = other[other.size() - back];
    if (a != b && a != 1 && b != 1) return false;
    joint[joint.size() - back] = a == 1 ? b : a;
  }
  extents = std::move(joint);
  return true;
}

enum class rounding : std::uint8_t { toward_zero, to_nearest };

/// `x` as another type, saturating, with 0 for NaN in an integer.
term convert(const term& x, pixel_type type, rounding mode = rounding::to_nearest);

/// The OpenCL C expression `code` of up to 26 operands, which it calls a, b, c and so on and gets
/// in their own types. Its value becomes `type` as in C. Throws shape_error.
CLESPAN_HOST_CONTROL inline term formula(pixel_type type, std::string_view code,
                                         light_vector<term> operands) {
  term result(term_node::role::call, type);
  term_node& call = result.draft();
  append_text(call.code, {code});
  call.operands = std::move(operands);
  for (term& operand : call.operands) {
    if (operand.is_scalar()) operand = convert(operand, operand.type());
    if (operand.extents().empty()) continue;
    if (call.first_array == nullptr) {
      call.first_array = &operand.anchor();
      call.extents = operand.extents();
    } else if (call.extents != operand.extents() && !broadcast(call.extents, operand.extents())) {
      fail<shape_error>({"expression: operands of shapes ", call.extents, " and ",
                         operand.extents(), " do not broadcast"});
    }
  }
  return result;
}

CLESPAN_HOST_CONTROL inline term convert(const term& x, pixel_type type, rounding mode) {
  if (x.is_scalar()) {
    const scalar& value = x.node().value;
    if (is_real(type)) return constant_term(type, std::bit_cast<std::uint64_t>(value.real));
    const bool odd_tie = value.fraction == scalar::part::half && value.floor.low % 2 == 1;
    const bool up = mode == rounding::toward_zero
                        ? value.real < 0
                        : value.fraction == scalar::part::above_half || odd_tie;
    const whole_number whole = up ? value.ceiling() : value.floor;
    return constant_term(type, std::clamp(whole, lowest_whole(type), highest_whole(type)).low);
  }
  if (x.type() == type) return x;
  if (is_real(type)) return formula(type, "a", {x});
  const bool rounds = is_real(x.type()) && mode == rounding::to_nearest;
  return formula(type, text({rounds ? "ROUND_0(" : "TRUNCATE_0(", facts(type).opencl_name, ", a)"}),
                 {x});
}

}  // namespace clespan::detail
