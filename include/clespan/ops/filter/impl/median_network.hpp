#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <clespan/base/text.hpp>

namespace clespan::detail {

/// Writes the NETWORK of median_network.cl: the medians of 2x2 overlapping boxes.
///
/// The keys that all four share are sorted once. The group is then halved, twice, and each half
/// merges in the slab that it gains. Before each merge go the keys that are too near an end of the
/// order to become the median. The kernel's compiler drops the comparisons that lead nowhere.
class median_network {
 public:
  median_network(std::size_t radius, std::size_t radius_z);

  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  using sorted_keys = std::vector<std::string>;
  using rectangle = std::array<std::size_t, 4>;  // x from, x to, y from, y to; through all planes

  struct sorted_area {
    rectangle area;
    sorted_keys keys;
  };

  struct candidates {
    sorted_keys keys;
    std::size_t rank;    // of the median among these keys and the unseen ones
    std::size_t unseen;  // the keys still to be merged in
  };

  candidates merge_in(const candidates& known, const rectangle& area);

  sorted_keys sorted(const rectangle& area);

  sorted_keys merge(const sorted_keys& a, const sorted_keys& b);

  static sorted_keys every_second(const sorted_keys& keys, std::size_t first);

  void append_pair(sorted_keys& keys, const std::string& a, const std::string& b);

  std::size_t side_;
  std::size_t planes_;
  std::size_t pixels_;
  std::size_t pairs_ = 0;
  std::vector<sorted_area> sorted_;
  std::string code_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/median_network.ipp>
#endif
