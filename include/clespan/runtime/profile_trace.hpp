#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/profile.hpp>

namespace clespan::detail {

/// The length of the well-formed UTF-8 character that `bytes` starts with; 0 if there is none.
constexpr std::size_t utf8_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (bytes.size() < length) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (const char letter : bytes.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xC0U) != 0x80) return 0;
    code = (code << 6U) | (byte & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

/// A JSON string. Each byte that is not UTF-8 becomes the replacement character. Perfetto shows
/// numeric escapes as they are, so they are the last resort.
CLESPAN_HOST_CONTROL inline std::string json_string(std::string_view words) {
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

/// Writes the Trace Event Format, with the host and the device as two processes.
class trace_writer {
 public:
  explicit trace_writer(std::string_view device_name) {
    json_ = text({R"({"displayTimeUnit":"ns","traceEvents":[)", "\n",
                  label("process_name", host_process, 0, "host"), ",\n",
                  label("process_name", device_process, 0, device_name)});
  }

  /// Calls must come in order of their start, and the longer first of two that start together.
  CLESPAN_HOST_CONTROL void add(const profile_record& call) {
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

  [[nodiscard]] std::string finish() const { return text({json_, "\n]}\n"}); }

 private:
  static constexpr int host_process = 1;
  static constexpr int device_process = 2;
  static constexpr std::size_t first_thread = 3;  // viewers merge a thread with its process's id

  /// A row in the viewer.
  struct lane {
    int process = 0;
    std::size_t track = 0;
    light_vector<double> open_ends;  // of the slices around the present, outermost first
  };

  static double nanoseconds(profile_time time) { return std::round(time.count() * 1e6); }

  static std::string label(std::string_view what, int process, std::size_t thread,
                           std::string_view name) {
    return text({R"({"ph":"M","name":")", what, R"(","pid":)", process, R"(,"tid":)", thread,
                 R"(,"args":{"name":)", json_string(name), "}}"});
  }

  // Viewers drop a slice that overlaps another without nesting in it, as those of an out-of-order
  // queue can. Such a slice goes in a further lane of its track.
  std::size_t place(int process, std::size_t track, double start, double end) {
    std::size_t position = 0;
    for (; position < lanes_.size(); ++position) {
      if (lanes_[position].process != process || lanes_[position].track != track) continue;
      light_vector<double>& ends = lanes_[position].open_ends;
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

  std::string json_;
  light_vector<lane> lanes_;
};

CLESPAN_HOST_CONTROL inline std::string profile_trace(const std::vector<profile_record>& records,
                                                      std::string_view device_name) {
  const auto outermost_first = [&](std::size_t first, std::size_t second) {
    const profile_record& a = records[first];
    const profile_record& b = records[second];
    return a.start.count() != b.start.count() ? a.start.count() < b.start.count()
                                              : a.end.count() > b.end.count();
  };
  trace_writer writer(device_name);
  for (const std::size_t position : sorted_positions(records.size(), outermost_first)) {
    writer.add(records[position]);
  }
  return writer.finish();
}

}  // namespace clespan::detail
