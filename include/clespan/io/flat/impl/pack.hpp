#pragma once

// One deflate stream from many threads.

#include <zlib.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/io/impl/ordered_pixels.hpp>

namespace clespan::detail {

/// A stretch of a deflate stream that ends on a byte, so that threads can each make one.
inline std::string deflated(const void* bytes, std::size_t count, int effort) {
  z_stream state{};
  if (deflateInit2(&state, effort, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&state, deflateEnd);
  std::string packed(deflateBound(&state, static_cast<uLong>(count)) + 16, '\0');
  state.next_in = static_cast<Bytef*>(const_cast<void*>(bytes));
  state.avail_in = static_cast<uInt>(count);
  state.next_out = reinterpret_cast<Bytef*>(packed.data());
  state.avail_out = static_cast<uInt>(packed.size());
  deflate(&state, Z_SYNC_FLUSH);
  packed.resize(packed.size() - state.avail_out);
  return packed;
}

enum class framing : std::uint8_t { none, gzip, zlib };

class packed_output {
 public:
  /// `put` gets the stream's bytes in order.
  packed_output(framing frame, std::function<void(std::string_view)> put)
      : frame_(frame), put_(std::move(put)), checksum_(checksum_of(nullptr, 0)) {
    using namespace std::string_view_literals;
    if (frame == framing::gzip) put_("\x1F\x8B\x08\0\0\0\0\0\0\xFF"sv);
    if (frame == framing::zlib) put_("\x78\x01");
  }

  void add(const void* bytes, std::size_t count, in_turn in_order, int effort = deflate_effort) {
    if (frame_ == framing::none) {
      in_order([&] { put_({static_cast<const char*>(bytes), count}); });
      return;
    }
    const std::string packed = deflated(bytes, count, effort);
    const uLong own = checksum_of(bytes, count);
    in_order([&] {
      put_(packed);
      const auto length = static_cast<z_off_t>(count);
      checksum_ = frame_ == framing::gzip ? crc32_combine(checksum_, own, length)
                                          : adler32_combine(checksum_, own, length);
      unpacked_ += count;
    });
  }

  void finish() {
    if (frame_ == framing::none) return;
    binary_fields end{std::string("\x03\0", 2),  // an empty last block
                      frame_ == framing::gzip ? std::endian::little : std::endian::big};
    end.put<std::uint32_t>(2, checksum_);
    if (frame_ == framing::gzip) end.put<std::uint32_t>(6, unpacked_);
    put_(end.bytes);
  }

 private:
  [[nodiscard]] uLong checksum_of(const void* bytes, std::size_t count) const {
    const auto* first = static_cast<const Bytef*>(bytes);
    const auto length = static_cast<uInt>(count);
    return frame_ == framing::gzip ? crc32(0, first, length) : adler32(1, first, length);
  }

  framing frame_;
  std::function<void(std::string_view)> put_;
  uLong checksum_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace clespan::detail
