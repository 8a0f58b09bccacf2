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

  [[nodiscard]] term encode(const term& pixels) const;

  [[nodiscard]] term decode(const term& levels) const;

 private:
  [[nodiscard]] std::uint64_t all_bits() const { return highest_whole(type()).low; }
  [[nodiscard]] std::uint64_t sign_bit() const { return (all_bits() >> 1U) + 1; }
  [[nodiscard]] term sign() const { return constant_term(type(), sign_bit()); }
  [[nodiscard]] term flip() const;

  pixel_type pixels_;
  bool reversed_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/levels.ipp>
#endif
