#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/runtime/profile.hpp>

namespace clespan {

namespace detail {

/// Fills in the times of `row` from its durations, in milliseconds and ascending.
CLESPAN_DECL void describe_durations(const std::vector<double>& sorted, profile_statistics& row) {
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

CLESPAN_DECL std::string with_three_decimals(double value) {
  std::array<char, 320> digits{};  // room for any double
  char* const first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), value, std::chars_format::fixed, 3).ptr};
}

CLESPAN_DECL std::string profile_table(const std::vector<profile_statistics>& rows) {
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

CLESPAN_DECL std::vector<profile_statistics> summarize(const std::vector<profile_record>& records) {
  std::map<std::pair<std::string_view, profile_kind>, std::vector<const profile_record*>> groups;
  for (const profile_record& call : records) groups[{call.name, call.kind}].push_back(&call);
  std::multimap<double, profile_statistics, std::greater<>> by_total;
  for (const auto& [key, calls] : groups) {
    profile_statistics row{std::string(key.first), key.second, calls.size()};
    std::vector<double> durations;
    for (const profile_record* call : calls) {
      row.bytes += call->bytes;
      if (call->timed) durations.push_back(call->duration.count());
    }
    std::sort(durations.begin(), durations.end());
    detail::describe_durations(durations, row);
    by_total.emplace(row.total.count(), row);
  }
  std::vector<profile_statistics> ranked;
  ranked.reserve(by_total.size());
  for (const auto& [total, row] : by_total) ranked.push_back(row);
  return ranked;
}

}  // namespace clespan
