#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/array/array_ref.hpp>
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
  term(T value) : term(scalar(value)) {}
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
  std::shared_ptr<term_node> node_;
};

struct term_node {
  using role = term_role;

  role kind = role::call;
  pixel_type type = pixel_type::float32;
  std::uint64_t bits = 0;
  scalar value = 0;
  array_ref array;
  bool has_frames = false;  // along the first axis of `array`
  std::string code;
  std::vector<term> operands;
  dims extents;                            // of a call
  const array_ref* first_array = nullptr;  // of a call, in a node that it keeps alive
};

inline const term_node& term::node() const { return *node_; }
inline term_node& term::draft() { return *node_; }
inline pixel_type term::type() const { return node().type; }
inline bool term::is_scalar() const { return node().kind == term_node::role::number; }
inline const dims& term::extents() const {
  return node().kind == term_node::role::pixels ? node().array.extents : node().extents;
}
inline const array_ref& term::anchor() const {
  return node().first_array != nullptr ? *node().first_array : node().array;
}

/// A kernel argument: an integer's low bits, or for a real type the bits of a double.
term constant_term(pixel_type type, std::uint64_t bits);

/// The raster index of the pixel that is computed, as int64.
term index_term();

/// Its x (0), y (1), z (2) and so on, as int64; 0 on an axis that the result lacks.
term coordinate_term(std::size_t axis_from_last);

/// An operand of formula() that is a pointer to all the pixels, for look-ups.
term table_term(const array_ref& array);

/// Widens `extents` to those of another operand, as NumPy does. False if they do not agree.
bool broadcast(dims& extents, const dims& other);

enum class rounding : std::uint8_t { toward_zero, to_nearest };

/// `x` as another type, saturating, with 0 for NaN in an integer.
term convert(const term& x, pixel_type type, rounding mode = rounding::to_nearest);

/// The OpenCL C expression `code` of up to 26 operands, which it calls a, b, c and so on and gets
/// in their own types. Its value becomes `type` as in C. Throws shape_error.
term formula(pixel_type type, std::string_view code, std::vector<term> operands);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/term.ipp>
#endif
