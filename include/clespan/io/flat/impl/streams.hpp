#pragma once

// Bytes that can only be had from their start on, made readable by position.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include <clespan/io/impl/scratch_file.hpp>
#include <clespan/io/impl/spares.hpp>

namespace clespan::detail {

class byte_stream {
 public:
  byte_stream() = default;
  byte_stream(const byte_stream&) = delete;
  byte_stream(byte_stream&&) = delete;
  byte_stream& operator=(const byte_stream&) = delete;
  byte_stream& operator=(byte_stream&&) = delete;
  virtual ~byte_stream() = default;

  /// Returns how many there were, which is fewer only at the end. Throws io_error for damage.
  virtual std::size_t read(std::byte* into, std::size_t count) = 0;
};

using stream_opener = std::function<std::unique_ptr<byte_stream>()>;

/// Where the pixels lie in a stream.
struct stream_span {
  std::uint64_t chosen_start;
  std::uint64_t chosen_end;
  std::uint64_t end;  // of all channels and time points
  std::uint64_t most_excess;
};

inline void require_length(const std::filesystem::path& path, std::uint64_t length,
                           std::uint64_t needed, std::uint64_t most_excess) {
  if (length >= needed && length - needed <= most_excess) return;
  refuse_to_read(path, {length < needed ? "it is truncated" : "it is inconsistent",
                        ": its header needs ", needed, " bytes, but there are ", length});
}

/// Reads that go forward cost no more than the stream. The first one that goes back starts it
/// again, and from then on its bytes are kept in a temporary file, so none is decoded three times.
class streamed_bytes : public byte_source {
 public:
  streamed_bytes(std::filesystem::path path, stream_opener open, const stream_span& span)
      : path_(std::move(path)), open_(std::move(open)), span_(span) {}

  void read(std::uint64_t offset, void* into, std::size_t count) const override {
    const std::lock_guard lock(mutex_);
    try {
      read_locked(offset, static_cast<std::byte*>(into), count);
    } catch (...) {
      stream_.reset();
      throw;
    }
  }

 private:
  static constexpr std::size_t skipped_at_once = std::size_t{1} << 18U;

  [[nodiscard]] std::uint64_t kept_end() const { return span_.chosen_start + kept_.size(); }

  void read_locked(std::uint64_t offset, std::byte* into, std::size_t count) const {
    const std::uint64_t end = offset + count;
    if (offset < kept_end()) {
      const std::size_t known = (std::min)(end, kept_end()) - offset;
      kept_.read(offset - span_.chosen_start, into, known);
      offset += known;
      into += known;
    }
    if (offset < end) {
      if (!stream_ || offset < position_) {
        keeps_ = position_ > 0;
        stream_ = open_();
        position_ = 0;
      }
      skip_to((std::min)(offset, span_.chosen_start));
      skip_to(offset);
      take(into, end - offset);
    }
    if (stream_ && position_ == span_.chosen_end && !is_checked_) check_rest();
  }

  void skip_to(std::uint64_t offset) const {
    while (position_ < offset) {
      take(skipped_.room_for(skipped_at_once),
           std::min<std::uint64_t>(offset - position_, skipped_at_once));
    }
  }

  void take(std::byte* into, std::size_t count) const {
    const std::size_t found = stream_->read(into, count);
    if (found < count) require_length(path_, position_ + found, span_.end, 0);
    if (keeps_ && position_ <= kept_end() && kept_end() < position_ + count) {
      const std::size_t known = kept_end() - position_;
      kept_.append(into + known, count - known);
    }
    position_ += count;
  }

  /// A stream's checksum is at its end.
  void check_rest() const {
    for (std::size_t found = skipped_at_once; found == skipped_at_once; position_ += found) {
      found = stream_->read(skipped_.room_for(skipped_at_once), skipped_at_once);
    }
    require_length(path_, position_, span_.end, span_.most_excess);
    is_checked_ = true;
  }

  std::filesystem::path path_;
  stream_opener open_;
  stream_span span_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<byte_stream> stream_;
  mutable std::uint64_t position_ = 0;
  mutable bool keeps_ = false;
  mutable bool is_checked_ = false;
  mutable scratch_file kept_;  // from the chosen start on
  mutable work_buffer skipped_;
};

}  // namespace clespan::detail
