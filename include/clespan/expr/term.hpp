#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/array/array_ref.hpp>
#include <clespan/expr/promotion.hpp>
#include <clespan/expr/scalar.hpp>

namespace clespan::detail {

struct term_node;

/// An expression without its static types: what non-template code composes, and store() runs.
/// Arrays and numbers convert to it. It never changes, and its copies share one evaluation.
class term {
 public:
  term(const array_ref& array);
  term(const scalar& value);
  template <class T>
    requires std::is_arithmetic_v<T>
  term(T value) : term(scalar(value)) {}
  explicit term(term_node&& node);
  // Copying only, so that no term is ever left without its node.
  term(const term&) = default;
  term& operator=(const term&) = default;
  ~term() = default;

  [[nodiscard]] const term_node& node() const { return *node_; }
  [[nodiscard]] pixel_type type() const;
  /// Whether it is a number that has not yet been given a type.
  [[nodiscard]] bool is_scalar() const;
  [[nodiscard]] operand_type operand() const { return {type(), is_scalar()}; }
  /// No axes at all if it reads no array.
  [[nodiscard]] const dims& extents() const;
  /// Its first array, whose stream it runs on. There must be one.
  [[nodiscard]] const array_ref& anchor() const;

 private:
  std::shared_ptr<const term_node> node_;
};

struct term_node {
  enum class role : std::uint8_t {
    pixels,      // of `array`
    table,       // `array` as a pointer
    number,      // `value`, which adapts to the other operands
    constant,    // `bits`, as `type`
    index,       // the raster index of the pixel
    coordinate,  // on the axis that is `bits` from the last
    call         // `code` of `operands`
  };

  role kind = role::call;
  pixel_type type = pixel_type::float32;
  std::uint64_t bits = 0;
  scalar value = 0;
  array_ref array{};
  std::string code{};
  std::vector<term> operands{};
  dims extents{};                          // of a call
  const array_ref* first_array = nullptr;  // of a call, in a node that it keeps alive
};

CLESPAN_HOST_CONTROL inline term::term(term_node&& node)
    : node_(std::make_shared<term_node>(std::move(node))) {}
CLESPAN_HOST_CONTROL inline term::term(const array_ref& array)
    : term(term_node{.kind = term_node::role::pixels, .type = array.type, .array = array}) {}
CLESPAN_HOST_CONTROL inline term::term(const scalar& value)
    : term(term_node{.kind = term_node::role::number, .type = value.type, .value = value}) {}

inline pixel_type term::type() const { return node_->type; }
inline bool term::is_scalar() const { return node_->kind == term_node::role::number; }
inline const dims& term::extents() const {
  return node_->kind == term_node::role::pixels ? node_->array.extents : node_->extents;
}
inline const array_ref& term::anchor() const {
  return node_->first_array != nullptr ? *node_->first_array : node_->array;
}

/// A kernel argument: an integer's low bits, or for a real type the bits of a double.
CLESPAN_HOST_CONTROL inline term constant_term(pixel_type type, std::uint64_t bits) {
  return term(term_node{.kind = term_node::role::constant, .type = type, .bits = bits});
}

/// The raster index of the pixel that is computed, as int64.
CLESPAN_HOST_CONTROL inline term index_term() {
  return term(term_node{.kind = term_node::role::index, .type = pixel_type::int64});
}

/// Its x (0), y (1), z (2) and so on, as int64; 0 on an axis that the result lacks.
CLESPAN_HOST_CONTROL inline term coordinate_term(std::size_t axis_from_last) {
  return term(term_node{
      .kind = term_node::role::coordinate, .type = pixel_type::int64, .bits = axis_from_last});
}

/// An operand of formula() that is a pointer to all the pixels, for look-ups.
CLESPAN_HOST_CONTROL inline term table_term(const array_ref& array) {
  return term(term_node{.kind = term_node::role::table, .type = array.type, .array = array});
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
                                         std::vector<term> operands) {
  term_node call{.type = type, .code = std::string(code), .operands = std::move(operands)};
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
  return term(std::move(call));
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
