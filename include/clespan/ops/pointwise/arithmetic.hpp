#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include <clespan/ops/pointwise/map.hpp>

namespace clespan {
namespace detail {

/// A scalar operand of any arithmetic type, with nothing lost: `high * 2^64 + low` is the nearest
/// integer, or the lower one if the value is `halfway` between two.
struct scalar {
  template <std::integral T>
  scalar(T value) : real(static_cast<double>(value)), low(static_cast<std::uint64_t>(value)) {
    if (real < 0) high = -1;
  }

  template <std::floating_point T>
  scalar(T value) : real(static_cast<double>(value)) {
    split_real();
  }

  double real;
  std::uint64_t low = 0;
  std::int32_t high = 0;
  bool halfway = false;

 private:
  CLESPAN_HOST_CONTROL void split_real() {
    if (std::isnan(real)) return;
    constexpr double word = 0x1p64;
    const double bounded = std::clamp(real, -4 * word, 4 * word);  // any sum saturates by then
    double whole = std::floor(bounded);
    halfway = bounded == whole + 0.5 && bounded != whole;
    if (bounded > whole + 0.5) whole += 1;
    low = static_cast<std::uint64_t>(std::fmod(std::abs(whole), word));
    high = static_cast<std::int32_t>(std::abs(whole) / word);
    if (whole < 0) {
      high = low == 0 ? -high : -high - 1;
      low = 0 - low;
    }
  }
};

CLESPAN_HOST_CONTROL inline void add_image_and_scalar(const operation& op, const array_ref& src,
                                                      const array_ref& dst, const scalar& addend) {
  if (!facts(src.type).is_real && !facts(dst.type).is_real && !std::isnan(addend.real)) {
    map_pixels(op, kernels::add_integer_cl, {}, src, dst,
               {addend.low, addend.high, static_cast<std::uint32_t>(addend.halfway)});
    return;
  }
  const pixel_type real = op.working_real(src.type, dst.type);
  macros definitions;
  definitions.type("REAL", real);
  map_pixels(op, kernels::add_real_cl, definitions, src, dst,
             {real == pixel_type::float64 ? argument(addend.real)
                                          : argument(static_cast<float>(addend.real))});
}

}  // namespace detail

/// `dst = src + scalar`. An integer `dst` gets the sum rounded to nearest (ties to even) and
/// saturated; from an integer `src` that is exact at any magnitude. Throws shape_error.
template <readable Src, writable Dst>
void add_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 1) {
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("add_image_and_scalar", out);
  detail::add_image_and_scalar(op, detail::matching_input(op, src, dst), out, scalar);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto add_image_and_scalar(const Src& src, const detail::scalar& scalar = 1) {
  auto dst =
      detail::create_result<detail::real_of<detail::pixel_of<Src>>>("add_image_and_scalar", src);
  clespan::add_image_and_scalar(src, dst, scalar);
  return dst;
}

}  // namespace clespan
