#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/base/sort.hpp>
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

/// Fills in the times of `row` from its durations, in milliseconds and ascending.
inline void describe_durations(const std::vector<double>& sorted, profile_statistics& row) {
  const std::size_t count = sorted.size();
  row.timed_count = count;
  if (count == 0) return;
  for (const double duration : sorted) row.total += profile_time(duration);
  row.minimum = profile_time(sorted.front());
  row.median = profile_time((sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
  row.maximum = profile_time(sorted.back());
  row.mean = profile_time(row.total.count() / static_cast<double>(count));
  double squares = 0;
  for (const double duration : sorted) {
    squares += (duration - row.mean.count()) * (duration - row.mean.count());
  }
  row.deviation = profile_time(std::sqrt(squares / static_cast<double>(count)));
}

inline std::string with_three_decimals(double value) {
  std::array<char, 320> digits{};  // room for any double
  char* const first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), value, std::chars_format::fixed, 3).ptr};
}

/// The name comes last, so that the columns line up whatever its length or script.
CLESPAN_HOST_CONTROL inline std::string profile_table(const std::vector<profile_statistics>& rows) {
  std::string table;
  const auto cell = [&table](std::string_view words, std::size_t width) {
    table.append(width - (std::min)(width - 1, words.size()), ' ').append(words);
  };
  cell("calls", 7);
  for (const char* title : {"total ms", "min", "median", "max", "mean", "deviation"}) {
    cell(title, 10);
  }
  cell("bytes", 13);
  cell("kind", 10);
  table += "  name\n";
  for (const profile_statistics& row : rows) {
    cell(text({row.count}), 7);
    for (const profile_time time :
         {row.total, row.minimum, row.median, row.maximum, row.mean, row.deviation}) {
      cell(row.timed_count > 0 ? with_three_decimals(time.count()) : "-", 10);
    }
    cell(row.bytes > 0 ? text({row.bytes}) : "-", 13);
    cell(word_for(row.kind), 10);
    table += "  ";
    for (const char letter : row.name) {
      table += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    if (row.timed_count < row.count)
      append_text(table, {" (", row.count - row.timed_count, " untimed)"});
    table += '\n';
  }
  return table;
}

}  // namespace detail

/// One row for each name and kind in `records`, the largest total time first.
[[nodiscard]] CLESPAN_HOST_CONTROL inline std::vector<profile_statistics> summarize(
    const std::vector<profile_record>& records) {
  const auto by_name_then_duration = [&](std::size_t first, std::size_t second) {
    const profile_record& a = records[first];
    const profile_record& b = records[second];
    if (a.name != b.name) return a.name.compare(b.name) < 0;
    return a.kind != b.kind ? a.kind < b.kind : a.duration.count() < b.duration.count();
  };
  const auto order = detail::sorted_positions(records.size(), by_name_then_duration);
  detail::light_vector<profile_statistics> rows;
  const std::size_t* const end = order.data() + order.size();
  for (const std::size_t* next = order.data(); next != end;) {
    profile_statistics& row = rows.push_back({});
    row.name = records[*next].name;
    row.kind = records[*next].kind;
    std::vector<double> durations;
    for (; next != end; ++next) {
      const profile_record& call = records[*next];
      if (call.name != row.name || call.kind != row.kind) break;
      ++row.count;
      row.bytes += call.bytes;
      if (call.timed) durations.push_back(call.duration.count());
    }
    detail::describe_durations(durations, row);
  }
  const auto by_total = [&](std::size_t a, std::size_t b) {
    return rows[a].total.count() > rows[b].total.count();
  };
  std::vector<profile_statistics> ranked(rows.size());
  std::size_t rank = 0;
  for (const std::size_t position : detail::sorted_positions(rows.size(), by_total)) {
    ranked[rank++] = rows[position];
  }
  return ranked;
}

}  // namespace clespan
