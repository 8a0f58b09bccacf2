#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <clespan/ops/filter/impl/median_network.hpp>

namespace clespan::detail {

CLESPAN_DECL median_network::median_network(std::size_t radius, std::size_t radius_z)
    : side_((2 * radius) + 2),
      planes_((2 * radius_z) + 1),
      pixels_((side_ - 1) * (side_ - 1) * planes_) {
  const std::size_t last = side_ - 1;
  const candidates shared = merge_in({{}, pixels_ / 2, pixels_}, {1, last, 1, last});
  for (std::size_t y = 0; y < 2; ++y) {
    const candidates pair = merge_in(shared, {1, last, y * last, (y * last) + 1});
    for (std::size_t x = 0; x < 2; ++x) {
      const candidates one = merge_in(pair, {x * last, (x * last) + 1, y, y + last});
      append_text(code_, {"MEDIAN_IS(", (2 * y) + x, ",", one.keys.front(), ")"});
    }
  }
}

CLESPAN_DECL median_network::candidates median_network::merge_in(const candidates& known,
                                                                 const rectangle& area) {
  const sorted_keys more = sorted(area);
  const sorted_keys all = merge(known.keys, more);
  candidates next{{}, known.rank, known.unseen - more.size()};
  const std::size_t first = known.rank - (std::min)(known.rank, next.unseen);
  for (std::size_t i = first; i <= known.rank && i < all.size(); ++i) next.keys.push_back(all[i]);
  next.rank -= first;
  return next;
}

// The outermost keys are cut off first, so that the slabs of two boxes have a part in common.
CLESPAN_DECL median_network::sorted_keys median_network::sorted(const rectangle& area) {
  for (const auto& [done, keys] : sorted_) {
    if (done == area) return keys;
  }
  const std::size_t axis = area[1] - area[0] > area[3] - area[2] ? 0 : 2;
  const std::size_t length = area[axis + 1] - area[axis];
  sorted_keys keys;
  if (length == 1) {
    for (std::size_t z = 0; z < planes_; ++z) {
      keys = merge(keys, {text({"KEY_AT(", (((z * side_) + area[2]) * side_) + area[0], ")"})});
    }
  } else {
    rectangle before = area;
    rectangle after = area;
    before[axis + 1] = after[axis] = area[axis] == 0           ? 1
                                     : area[axis + 1] == side_ ? side_ - 1
                                                               : area[axis] + (length / 2);
    keys = sorted(before);
    keys = merge(keys, sorted(after));
  }
  sorted_.push_back({area, keys});
  return keys;
}

// Batcher's odd-even merge, for lists of any length.
CLESPAN_DECL median_network::sorted_keys median_network::merge(const sorted_keys& a,
                                                               const sorted_keys& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  sorted_keys merged;
  if (a.size() + b.size() == 2) {
    append_pair(merged, a[0], b[0]);
    return merged;
  }
  const sorted_keys even = merge(every_second(a, 0), every_second(b, 0));
  const sorted_keys odd = merge(every_second(a, 1), every_second(b, 1));
  merged.push_back(even[0]);
  for (std::size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
    if (i < odd.size() && i + 1 < even.size()) {
      append_pair(merged, odd[i], even[i + 1]);
    } else {
      merged.push_back(i < odd.size() ? odd[i] : even[i + 1]);
    }
  }
  return merged;
}

CLESPAN_DECL median_network::sorted_keys median_network::every_second(const sorted_keys& keys,
                                                                      std::size_t first) {
  sorted_keys some;
  for (std::size_t i = first; i < keys.size(); i += 2) some.push_back(keys[i]);
  return some;
}

CLESPAN_DECL void median_network::append_pair(sorted_keys& keys, const std::string& a,
                                              const std::string& b) {
  const std::string low = text({"lo", pairs_});
  const std::string high = text({"hi", pairs_++});
  append_text(code_, {"SORT_PAIR(", low, ",", high, ",", a, ",", b, ")"});
  keys.push_back(low);
  keys.push_back(high);
}

}  // namespace clespan::detail
