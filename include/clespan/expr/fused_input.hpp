#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/expr/term.hpp>
#include <clespan/kernels/pointwise.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// `x / divisor`, or with `remainder` `x % divisor`, of a non-negative int64, by a multiplication.
term divided_index(const term& x, std::uint64_t divisor, bool remainder);

/// Lets a kernel read the values of a term, which may be a plain array, with no temporary. The
/// files that build() is given can use:
///
///     EXPR                 the type of the values, with EXPR_BYTES, EXPR_IS_SIGNED, EXPR_IS_REAL
///     EXPR_PARAMETERS      ends a parameter list, and brings its own comma; see arguments()
///     EXPR_ARGUMENTS       ends an argument list, likewise
///     EXPR_AT(i)           the value at a raster index
///     EXPR_LANES           the values in a pack
///     EXPR_LOAD(i)         an `expr_pack`, by aligned loads from i on, a multiple of EXPR_LANES
///     EXPR_LANE(pack, k)   its value k, for an unrolled loop
class fused_input {
 public:
  /// `value` is broadcast to `extents`. Images and boxes in it are copied to buffers. Throws
  /// shape_error, or argument_error for an array on another device or too many operands.
  fused_input(const operation& op, const term& value, const dims& extents,
              std::string_view argument_name = "src");

  [[nodiscard]] pixel_type type() const { return type_; }
  [[nodiscard]] const dims& extents() const { return extents_; }
  [[nodiscard]] std::size_t size() const { return dense_bytes(extents_, 1); }
  /// EXPR_LANES: 16 bytes of the widest array, or of the values.
  [[nodiscard]] std::size_t lanes() const { return lanes_; }

  /// As operation::build, with the macros above.
  [[nodiscard]] compiled_program& build(std::initializer_list<const kernel_source*> files,
                                        macros definitions = {}) const;

  /// The kernel's `own` arguments, and then those for EXPR_PARAMETERS.
  [[nodiscard]] std::vector<argument> arguments(std::initializer_list<argument> own) const;

  /// Whether a kernel could read from `dst` what it has written there. With `in_place`, one that
  /// writes each pixel after it has read that same pixel.
  [[nodiscard]] bool conflicts_with(const array_ref& dst, bool in_place = false) const;

 private:
  using role = term_node::role;

  /// One variable of the printed function.
  struct step {
    term source;
    std::vector<std::size_t> operands;
    array_ref staged{};  // the copy of an image or box

    [[nodiscard]] const term_node& node() const { return source.node(); }
    [[nodiscard]] bool is_array() const {
      return node().kind == role::pixels || node().kind == role::table;
    }
    [[nodiscard]] const array_ref& buffer() const { return staged.memory ? staged : node().array; }
  };

  struct indexed_leaf {
    term leaf;
    std::size_t step;
  };

  static bool same_leaf(const term_node& a, const term_node& b);

  void add_parameter(std::size_t bytes);

  std::size_t step_of(const term& value);

  /// The raster index within `count` axes, the fastest of which is `from_last`.
  [[nodiscard]] term coordinate(std::size_t from_last, std::size_t count) const;

  /// The pixels of a smaller array, along the axes that it lacks or has once.
  [[nodiscard]] term repeated(const array_ref& array) const;

  static argument value_of(const term_node& constant);

  /// The text that each macro of fused_input.cl stands for, and the functions that they call.
  enum printed : std::uint8_t {
    parameters,
    arguments_on,
    members,
    loads,
    pixel_reads,
    lane_reads,
    body,
    functions
  };

  void print_step(std::size_t n, std::string* out) const;

  void print_type(std::string& out, const char* before, std::size_t n) const;

  void print_variable(std::string& out, const char* before, std::size_t n) const;

  void print(std::string& source) const;

  const operation* op_;
  std::string_view argument_name_;
  dims extents_;
  pixel_type type_;
  std::vector<step> steps_;            // operands first
  std::vector<indexed_leaf> indexed_;  // leaves that became steps on the index
  std::size_t result_ = 0;
  std::size_t lanes_ = 16;
  std::size_t parameters_ = 0;
  std::size_t parameter_bytes_ = 0;
  bool needs_double_ = false;
  std::string key_;  // determines print(), and is much cheaper
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/fused_input.ipp>
#endif
