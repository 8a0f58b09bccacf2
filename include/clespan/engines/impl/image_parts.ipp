#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/engines/image_parts.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/reduction.hpp>

namespace clespan::detail {

// By the rule of Chan, Golub and LeVeque, in which equal means leave the mean as it is.
CLESPAN_DECL void pixel_moments::add(const pixel_moments& other) {
  if (other.count == 0) return;
  const double share = other.count / (count + other.count);
  const double gap = other.mean - mean;
  squares += other.squares + (count == 0 ? 0 : gap * gap * count * share);
  mean = std::isfinite(gap) ? mean + (gap * share) : (mean * (1 - share)) + (other.mean * share);
  count += other.count;
  sum += other.sum;
  whole_sum.low += other.whole_sum.low;
  whole_sum.high += other.whole_sum.high + (whole_sum.low < other.whole_sum.low ? 1 : 0);
}

CLESPAN_DECL std::vector<value_range> image_parts::ranges(std::size_t terms,
                                                          part_terms make) const {
  const std::vector<std::uint64_t> keys = survey([&](const operation& op, const array_ref& src) {
    std::vector<std::uint64_t> own;
    for (const term& values : make(op, src)) {
      const value_range range = range_of(op, values);
      own.insert(own.end(), {range.empty() ? UINT64_MAX : key_of(type, range.least),
                             range.empty() ? 0 : key_of(type, range.greatest)});
    }
    return own;
  });
  std::vector<value_range> found(terms);
  for (std::size_t k = 0; k < terms; ++k) {
    std::uint64_t least = UINT64_MAX;
    std::uint64_t greatest = 0;
    for (std::size_t at = 2 * k; at < keys.size(); at += 2 * terms) {
      least = (std::min)(least, keys[at]);
      greatest = (std::max)(greatest, keys[at + 1]);
    }
    if (least <= greatest) found[k] = {value_of_key(type, least), value_of_key(type, greatest)};
  }
  return found;
}

CLESPAN_DECL value_range image_parts::range() const {
  return ranges(1,
                [](const operation&, const array_ref& src) { return std::vector{term(src)}; })[0];
}

CLESPAN_DECL value_range image_parts::range_of_finite() const {
  const value_range found = ranges(
      1, [](const operation&, const array_ref& src) { return std::vector{finite_values(src)}; })[0];
  return found.empty() ? value_range{0, 0} : found;
}

CLESPAN_DECL std::vector<double> image_parts::sums(std::size_t terms, part_terms make) const {
  const std::vector<std::uint64_t> words = survey([&](const operation& op, const array_ref& src) {
    std::vector<std::uint64_t> own;
    for (const term& values : make(op, src))
      own.push_back(std::bit_cast<std::uint64_t>(real_sum(op, values)));
    return own;
  });
  std::vector<double> totals(terms);
  for (std::size_t at = 0; at < words.size(); ++at)
    totals[at % terms] += std::bit_cast<double>(words[at]);
  return totals;
}

CLESPAN_DECL pixel_moments image_parts::moments(part_terms make, bool with_squares) const {
  const auto word = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  const std::vector<std::uint64_t> words = survey([&](const operation& op, const array_ref& src) {
    const term values = make(op, src).front();
    const auto of = [&](statistic kind) {
      return reduction(op, values, kind).skip_nan().real_number();
    };
    const bool is_whole = !is_real(values.type());
    const double known = is_whole ? static_cast<double>(src.size())
                                  : real_sum(op, formula(pixel_type::uint8, "a == a", {values}));
    const scalar total =
        is_whole ? reduction(op, values, statistic::sum).whole_sum() : scalar(of(statistic::sum));
    const bool is_exact = is_whole && facts(values.type()).bytes < 8;
    return std::vector{word(known),
                       word(is_exact ? total.real / known : of(statistic::mean)),
                       word(with_squares ? of(statistic::variance) * known : 0),
                       word(total.real),
                       static_cast<std::uint64_t>(is_whole ? total.floor.high : 0),
                       is_whole ? total.floor.low : 0,
                       std::uint64_t{is_exact}};
  });
  pixel_moments all;
  for (std::size_t at = 0; at < words.size(); at += 7) {
    const auto real = [&](std::size_t k) { return std::bit_cast<double>(words[at + k]); };
    all.add({real(0),
             real(1),
             real(2),
             real(3),
             {static_cast<std::int32_t>(words[at + 4]), words[at + 5]}});
  }
  if (all.count == 0) all.mean = std::numeric_limits<double>::quiet_NaN();
  if (all.count > 0 && words.back() != 0) all.mean = all.sum / all.count;
  return all;
}

CLESPAN_DECL image_parts
image_parts::mapped(const std::function<term(const array_ref&)>& change) const {
  const auto changed = [change](auto take) {
    return [change, take](const operation& op, const array_ref& src) {
      return take(op, stored(op, change(src)));
    };
  };
  return {name, type, size,
          [changed, first = count](std::size_t bins, pixel_counter counter) {
            return first(bins, changed(counter));
          },
          [changed, first = survey](part_survey find) { return first(changed(find)); }};
}

CLESPAN_DECL image_parts in_one_part(const operation& op, const array_ref& src) {
  return {op.name(), src.type, src.size(),
          [&op, src](std::size_t /*bins*/, pixel_counter counter) {
            return download<std::uint64_t>(op.line(), counter(op, src));
          },
          [&op, src](part_survey find) {
            return src.size() == 0 ? std::vector<std::uint64_t>() : find(op, src);
          }};
}

}  // namespace clespan::detail
