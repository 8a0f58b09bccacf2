#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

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
std::string json_string(std::string_view words);

/// Writes the Trace Event Format, with the host and the device as two processes.
class trace_writer {
 public:
  explicit trace_writer(std::string_view device_name);

  /// Calls must come in order of their start, and the longer first of two that start together.
  void add(const profile_record& call);

  [[nodiscard]] std::string finish() const { return text({json_, "\n]}\n"}); }

 private:
  static constexpr int host_process = 1;
  static constexpr int device_process = 2;
  static constexpr std::size_t first_thread = 3;  // viewers merge a thread with its process's id

  /// A row in the viewer.
  struct lane {
    int process = 0;
    std::size_t track = 0;
    std::vector<double> open_ends;  // of the slices around the present, outermost first
  };

  static double nanoseconds(profile_time time) { return std::round(time.count() * 1e6); }

  static std::string label(std::string_view what, int process, std::size_t thread,
                           std::string_view name);

  std::size_t place(int process, std::size_t track, double start, double end);

  std::string json_;
  std::vector<lane> lanes_;
};

std::string profile_trace(const std::vector<profile_record>& records, std::string_view device_name);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/profile_trace.ipp>
#endif
