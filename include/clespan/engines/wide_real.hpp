#pragma once

#include <cmath>
#include <compare>
#include <cstdint>

namespace clespan::detail {

/// A number of about 106 bits, as the sum of two doubles. It is the same with every compiler, which
/// `long double` is not.
struct wide_real {
  double high = 0;  // the nearest double
  double low = 0;

  /// The exact sum.
  static wide_real sum_of(double a, double b) {
    const double sum = a + b;
    if (!std::isfinite(sum)) return {sum};
    const double of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
  }

  static wide_real of_whole(std::uint64_t value) {
    return sum_of(static_cast<double>(value >> 32U) * 0x1p32,
                  static_cast<double>(value & UINT32_MAX));
  }

  /// Of a whole number that uint64 holds.
  [[nodiscard]] std::uint64_t as_whole() const {
    return (high < 0x1p64 ? static_cast<std::uint64_t>(high) : 0) +
           static_cast<std::uint64_t>(static_cast<std::int64_t>(low));
  }

  [[nodiscard]] wide_real floor() const {
    return std::floor(high) == high ? sum_of(high, std::floor(low)) : wide_real{std::floor(high)};
  }
  [[nodiscard]] wide_real ceil() const { return -(-*this).floor(); }

  friend auto operator<=>(const wide_real&, const wide_real&) = default;

  friend wide_real operator-(const wide_real& a) { return {-a.high, -a.low}; }
  friend wide_real operator+(const wide_real& a, const wide_real& b) {
    const wide_real highs = sum_of(a.high, b.high);
    const wide_real lows = sum_of(a.low, b.low);
    const wide_real most = sum_of(highs.high, highs.low + lows.high);
    return sum_of(most.high, most.low + lows.low);
  }
  friend wide_real operator-(const wide_real& a, const wide_real& b) { return a + -b; }
  friend wide_real operator*(const wide_real& a, double factor) {
    const double product = a.high * factor;
    if (!std::isfinite(product)) return {product};
    return sum_of(product, std::fma(a.high, factor, -product) + (a.low * factor));
  }
  friend wide_real operator/(const wide_real& a, double divisor) {
    const double quotient = a.high / divisor;
    return sum_of(quotient, (a - (wide_real{quotient} * divisor)).high / divisor);
  }
};

}  // namespace clespan::detail
