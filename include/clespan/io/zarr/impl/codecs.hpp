#pragma once

#include <blosc.h>
#include <libdeflate.h>
#include <zstd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string_view>

#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/io/impl/strided.hpp>

namespace clespan::detail {

enum class zarr_packing : std::uint8_t { none, gzip, zlib, zstd, blosc };

inline constexpr std::array<std::string_view, 5> zarr_packing_names{"", "gzip", "zlib", "zstd",
                                                                    "blosc"};
inline constexpr int zstd_effort = 1;
inline constexpr int blosc_effort = 1;

/// No chunk unpacks to more than so many times its size.
constexpr std::uint64_t greatest_expansion(zarr_packing packing) {
  if (packing == zarr_packing::none) return 1;
  return packing == zarr_packing::gzip || packing == zarr_packing::zlib ? 1032 : 65536;
}

inline std::uint32_t crc32c(std::string_view bytes) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t rest = byte;
      for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1U) ^ (rest % 2 == 1 ? 0x82F63B78U : 0);
      remainders.at(byte) = rest;
    }
    return remainders;
  }();
  std::uint32_t sum = UINT32_MAX;
  for (const char byte : bytes)
    sum = (sum >> 8U) ^ table[(sum ^ static_cast<std::uint8_t>(byte)) % 256];
  return ~sum;
}

/// Takes the checksum off the end of the bytes. False if it is not theirs.
inline bool strip_crc32c(std::string_view& bytes) {
  if (bytes.size() < 4) return false;
  const binary_fields stated{std::string(bytes.substr(bytes.size() - 4))};
  bytes.remove_suffix(4);
  return stated.get<std::uint32_t>(0) == crc32c(bytes);
}

/// False unless the chunk is whole, and unpacks to exactly `count` bytes.
inline bool unpack_chunk(zarr_packing packing, std::string_view packed, void* into,
                         std::size_t count) {
  const void* const first = packed.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  if (packing == zarr_packing::none) {
    return packed.size() == count && packed.copy(static_cast<char*>(into), count) == count;
  }
  if (packing == zarr_packing::zstd) {
    return ZSTD_decompress(into, count, first, packed.size()) == count;
  }
  if (packing == zarr_packing::blosc) {
    std::size_t stated = 0;
    return blosc_cbuffer_validate(first, packed.size(), &stated) == 0 && stated == count &&
           blosc_decompress_ctx(first, into, count, 1) == static_cast<int>(count);
  }
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!state) throw std::bad_alloc();
  const auto unpack =
      packing == zarr_packing::gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  return unpack(state.get(), first, packed.size(), into, count, nullptr) == LIBDEFLATE_SUCCESS;
}

/// The result lies in `buffer`, unless it is the pixels themselves.
inline std::string_view pack_chunk(zarr_packing packing, const void* pixels, std::size_t count,
                                   std::size_t pixel_bytes, bool shuffles, work_buffer& buffer) {
  if (packing == zarr_packing::none) return {static_cast<const char*>(pixels), count};
  const std::size_t room = count + (count / 128) + 1024;
  auto* packed = reinterpret_cast<char*>(buffer.room_for(room));
  std::size_t length = 0;
  if (packing == zarr_packing::zstd) {
    length = ZSTD_compress(packed, room, pixels, count, zstd_effort);
  } else if (packing == zarr_packing::blosc) {
    length = static_cast<std::size_t>(
        blosc_compress_ctx(blosc_effort, shuffles ? BLOSC_SHUFFLE : BLOSC_NOSHUFFLE, pixel_bytes,
                           count, pixels, packed, room, "zstd", 1U << 18U, 1));
  } else if (libdeflate_compressor* state = libdeflate_alloc_compressor(deflate_effort)) {
    length = libdeflate_gzip_compress(state, pixels, count, packed, room);
    libdeflate_free_compressor(state);
  }
  if (length == 0 || length > room) throw std::bad_alloc();
  return {packed, length};
}

}  // namespace clespan::detail
