#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/config.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

/// The processes that share a volume. As it stands it is one process alone; mpi.hpp overrides it.
/// Every member makes the same calls in the same order, on the thread that called the operation.
class team {
 public:
  team() = default;
  team(const team&) = delete;
  team(team&&) = delete;
  team& operator=(const team&) = delete;
  team& operator=(team&&) = delete;
  virtual ~team() = default;

  /// Runs each member's own `work`. If that throws anywhere, this throws everywhere.
  virtual void together(function_ref<void()> work) const { work(); }

  /// Lets long work notice that another member has failed, and throws if so.
  virtual void check() const {}

  /// Each member's bytes in order of rank; for the first member only, unless `to_all`.
  [[nodiscard]] virtual std::vector<std::string> gather(std::string_view own,
                                                        bool /*to_all*/) const;

  std::size_t rank = 0;
  std::size_t size = 1;
  std::size_t machine = 0;  // the lowest rank that shares this one's memory
  std::size_t rank_on_machine = 0;
  std::size_t ranks_on_machine = 1;
};

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::vector<T> values_in(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// All members' values, one list after another in order of rank.
template <class T>
std::vector<T> gather_values(const team& members, const std::vector<T>& own) {
  std::string all;
  for (const std::string& part : members.gather(bytes_of(own), true)) all += part;
  return values_in<T>(all);
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/team.ipp>
#endif
