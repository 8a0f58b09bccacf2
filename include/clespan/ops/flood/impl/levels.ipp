#pragma once

#include <clespan/ops/flood/impl/levels.hpp>

namespace clespan::detail {

CLESPAN_DECL term level_code::encode(const term& pixels) const {
  if (!is_real(pixels_)) return formula(type(), "a ^ b", {convert(pixels, pixels_), flip()});
  const term values = convert(pixels, pixels_);
  const term bits = formula(type(), text({"as_", facts(type()).opencl_name, "(a)"}), {values});
  return formula(type(), "isnan(a) ? e : (b > c ? ~b : b | c) ^ d",
                 {values, bits, sign(), flip(), top()});
}

CLESPAN_DECL term level_code::decode(const term& levels) const {
  if (!is_real(pixels_)) return formula(pixels_, "a ^ b", {levels, flip()});
  const term ordered = formula(type(), "a ^ b", {levels, flip()});
  return formula(pixels_, text({"as_", facts(pixels_).opencl_name, "(a >= b ? a ^ b : ~a)"}),
                 {ordered, sign()});
}

CLESPAN_DECL term level_code::flip() const {
  const bool twos_complement = facts(pixels_).is_signed && !is_real(pixels_);
  return constant_term(type(), (reversed_ ? all_bits() : 0) ^ (twos_complement ? sign_bit() : 0));
}

}  // namespace clespan::detail
