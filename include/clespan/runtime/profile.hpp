#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/text.hpp>

namespace clespan {

/// A time in a profile: `count()` gives milliseconds.
using profile_time = std::chrono::duration<double, std::milli>;

/// What a profiled call did.
enum class profile_kind : std::uint8_t {
  kernel,
  upload,
  download,
  copy,        ///< Within the device; fills too.
  user_event,  ///< Given to profiler::record().
  host_scope,  ///< Timed by profiler::scope().
};

/// One call. Points in time are on the host's clock, and count from the profiler's creation.
struct profile_record {
  std::string name;
  profile_kind kind = profile_kind::kernel;
  std::size_t bytes = 0;  ///< What a transfer or copy moved.
  /// The stream or, for a host scope, the thread. Each is numbered from 0 as it first appears.
  std::size_t track = 0;
  /// False if the call failed or its queue has no profiling. It then starts and ends when it was
  /// recorded, and has no duration.
  bool timed = false;
  profile_time start{};
  profile_time end{};
  profile_time duration{};  ///< By the clock of whatever did the work.
};

/// All the calls of one name and kind. The times are of the timed calls, and zero without any.
struct profile_statistics {
  std::string name;
  profile_kind kind = profile_kind::kernel;
  std::size_t count = 0;
  std::size_t timed_count = 0;
  std::size_t bytes = 0;  ///< Of all the calls together.
  profile_time total{};
  profile_time minimum{};
  profile_time median{};
  profile_time maximum{};
  profile_time mean{};
  profile_time deviation{};  ///< The population standard deviation.
};

namespace detail {

constexpr std::string_view word_for(profile_kind kind) {
  constexpr std::array<std::string_view, 6> words{"kernel", "upload", "download",
                                                  "copy",   "event",  "host"};
  return words[static_cast<std::size_t>(kind)];
}

std::string with_three_decimals(double value);

/// The name comes last, so that the columns line up whatever its length or script.
std::string profile_table(const std::vector<profile_statistics>& rows);

}  // namespace detail

/// One row for each name and kind in `records`, the largest total time first.
[[nodiscard]] std::vector<profile_statistics> summarize(const std::vector<profile_record>& records);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/profile.ipp>
#endif
