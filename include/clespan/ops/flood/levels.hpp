#pragma once

#include <cstdint>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// Pixels of one type as unsigned integers of the same size, which relax() can lower. They run in
/// the pixels' order, or against it. Either way NaN is the top level, and -0 is 0.
class level_code {
 public:
  level_code(pixel_type pixels, bool reversed) : pixels_(pixels), reversed_(reversed) {}

  [[nodiscard]] pixel_type type() const { return integer_type(facts(pixels_).bytes, false); }
  [[nodiscard]] term top() const { return constant_term(type(), all_bits()); }

  [[nodiscard]] CLESPAN_HOST_CONTROL term encode(const term& pixels) const {
    if (!is_real(pixels_)) return formula(type(), "a ^ b", {convert(pixels, pixels_), flip()});
    const term values = convert(pixels, pixels_);
    const term bits = formula(type(), text({"as_", facts(type()).opencl_name, "(a)"}), {values});
    return formula(type(), "isnan(a) ? e : (b > c ? ~b : b | c) ^ d",
                   {values, bits, sign(), flip(), top()});
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL term decode(const term& levels) const {
    if (!is_real(pixels_)) return formula(pixels_, "a ^ b", {levels, flip()});
    const term ordered = formula(type(), "a ^ b", {levels, flip()});
    return formula(pixels_, text({"as_", facts(pixels_).opencl_name, "(a >= b ? a ^ b : ~a)"}),
                   {ordered, sign()});
  }

 private:
  [[nodiscard]] std::uint64_t all_bits() const { return highest_whole(type()).low; }
  [[nodiscard]] std::uint64_t sign_bit() const { return (all_bits() >> 1U) + 1; }
  [[nodiscard]] term sign() const { return constant_term(type(), sign_bit()); }
  [[nodiscard]] term flip() const {
    const bool twos_complement = facts(pixels_).is_signed && !is_real(pixels_);
    return constant_term(type(), (reversed_ ? all_bits() : 0) ^ (twos_complement ? sign_bit() : 0));
  }

  pixel_type pixels_;
  bool reversed_;
};

}  // namespace clespan::detail
