#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <clespan/runtime/profile_trace.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string json_string(std::string_view words) {
  constexpr std::string_view hex = "0123456789abcdef";
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view escapes = "\"\\bfnrt";
  std::string out = "\"";
  while (!words.empty()) {
    const std::size_t length = utf8_length(words);
    const std::size_t lead = static_cast<unsigned char>(words.front());
    if (length == 0) {
      out += "\xEF\xBF\xBD";
    } else if (const std::size_t at = special.find(words.front()); at != std::string_view::npos) {
      append_text(out, {"\\", escapes.substr(at, 1)});
    } else if (lead < ' ') {
      append_text(out, {"\\u00", hex.substr(lead / 16, 1), hex.substr(lead % 16, 1)});
    } else {
      out += words.substr(0, length);
    }
    words.remove_prefix(length == 0 ? 1 : length);
  }
  return text({out, "\""});
}

CLESPAN_DECL trace_writer::trace_writer(std::string_view device_name) {
  json_ = text({R"({"displayTimeUnit":"ns","traceEvents":[)", "\n",
                label("process_name", host_process, 0, "host"), ",\n",
                label("process_name", device_process, 0, device_name)});
}

CLESPAN_DECL void trace_writer::add(const profile_record& call) {
  const double start = nanoseconds(call.start);
  const double end = nanoseconds(call.end);
  const int process = call.kind == profile_kind::host_scope ? host_process : device_process;
  const std::size_t thread = place(process, call.track, start, end);
  append_text(json_, {",\n{\"name\":", json_string(call.name), R"(,"cat":")", word_for(call.kind),
                      R"(","pid":)", process, R"(,"tid":)", thread, R"(,"ts":)",
                      with_three_decimals(start / 1000)});
  json_ += call.timed ? text({R"(,"ph":"X","dur":)", with_three_decimals((end - start) / 1000)})
                      : R"(,"ph":"i","s":"t")";
  json_ += call.bytes > 0 ? text({R"(,"args":{"bytes":)", call.bytes, "}}"}) : "}";
}

CLESPAN_DECL std::string trace_writer::label(std::string_view what, int process, std::size_t thread,
                                             std::string_view name) {
  return text({R"({"ph":"M","name":")", what, R"(","pid":)", process, R"(,"tid":)", thread,
               R"(,"args":{"name":)", json_string(name), "}}"});
}

// Viewers drop a slice that overlaps another without nesting in it, as those of an out-of-order
// queue can. Such a slice goes in a further lane of its track.
CLESPAN_DECL std::size_t trace_writer::place(int process, std::size_t track, double start,
                                             double end) {
  std::size_t position = 0;
  for (; position < lanes_.size(); ++position) {
    if (lanes_[position].process != process || lanes_[position].track != track) continue;
    std::vector<double>& ends = lanes_[position].open_ends;
    while (!ends.empty() && ends.back() <= start) ends.pop_back();
    if (ends.empty() || end <= ends.back()) break;
  }
  if (position == lanes_.size()) {
    lanes_.push_back({process, track, {}});
    append_text(json_,
                {",\n", label("thread_name", process, first_thread + position,
                              text({process == host_process ? "thread " : "stream ", track}))});
  }
  lanes_[position].open_ends.push_back(end);
  return first_thread + position;
}

CLESPAN_DECL std::string profile_trace(const std::vector<profile_record>& records,
                                       std::string_view device_name) {
  std::vector<const profile_record*> calls;
  calls.reserve(records.size());
  for (const profile_record& call : records) calls.push_back(&call);
  std::sort(calls.begin(), calls.end(), [](const profile_record* a, const profile_record* b) {
    return std::tie(a->start, b->end, a) < std::tie(b->start, a->end, b);  // the outermost first
  });
  trace_writer writer(device_name);
  for (const profile_record* call : calls) writer.add(*call);
  return writer.finish();
}

}  // namespace clespan::detail
