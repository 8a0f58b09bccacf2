#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <system_error>
#include <utility>

#include <clespan/base/file.hpp>
#include <clespan/base/function_ref.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/base/impl/size_limit.hpp>

namespace clespan::detail {

/// A temporary file that is made when it is first written. Once anything fails, it takes no more.
class scratch_file {
 public:
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool has_failed() const { return failed_; }

  bool append(const void* bytes, std::size_t count) {
    if (!failed_ && !draft_) open();
    if (failed_) return false;
    const size_limit_as_error guard;
    const auto wanted = static_cast<std::streamsize>(count);
    failed_ = !seek(size_) || stream_.sputn(static_cast<const char*>(bytes), wanted) != wanted;
    size_ += count;
    return !failed_;
  }

  bool read(std::uint64_t offset, void* bytes, std::size_t count) {
    const auto wanted = static_cast<std::streamsize>(count);
    return seek(offset) && stream_.sgetn(static_cast<char*>(bytes), wanted) == wanted;
  }

 private:
  void open() {
    std::error_code problem;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(problem);
    try {
      if (!problem) draft_.emplace(folder / "clespan-blocks");
    } catch (const io_error&) {
      draft_.reset();
    }
    stream_.pubsetbuf(nullptr, 0);
    failed_ = !draft_ || stream_.open(draft_->path(),
                                      std::ios::in | std::ios::out | std::ios::binary) == nullptr;
    // Where an open file can lose its name, not even a process that is killed leaves it behind.
    if (draft_) std::filesystem::remove(draft_->path(), problem);
  }

  bool seek(std::uint64_t offset) {
    const auto place = static_cast<std::streamoff>(offset);
    return stream_.pubseekpos(place) == place;
  }

  std::optional<draft_file> draft_;
  std::filebuf stream_;
  std::uint64_t size_ = 0;
  bool failed_ = false;
};

/// Keeps decoded strips and tiles of which boxes take only parts, so that each is decoded a few
/// times and not once for every box. The latest stay in memory. One that is too large for that, or
/// keeps dropping out before much of it was used, goes to a temporary file.
class tiff_block_cache {
 public:
  using key = std::pair<std::uint64_t, std::uint32_t>;  // a page, and a block of it
  using piece_taker = function_ref<bool(const void* bytes, std::size_t count)>;

  /// Bytes of one block.
  struct request {
    key block;
    std::size_t block_bytes;
    std::size_t first;
    std::size_t count;
    std::size_t used;  // of them, since a box may take only some columns
    function_ref<void(void* whole)> decode;
    /// Hands over the block piece by piece, while they are taken. Returns whether all were.
    function_ref<bool(piece_taker)> decode_in_pieces;
  };

  /// Valid until the next call.
  const std::uint8_t* bytes(const request& wanted) {
    entry& block = entries_[wanted.block];
    block.used += wanted.used;
    if (!block.pixels.empty()) return block.pixels.data() + wanted.first;
    const bool is_wasteful =
        block.decoded >= patience * wanted.block_bytes && block.is_mostly_unused();
    if (!block.on_disk && !file_.has_failed() && (is_wasteful || wanted.block_bytes > most_bytes)) {
      const std::uint64_t start = file_.size();
      if (wanted.decode_in_pieces(
              [&](const void* piece, std::size_t count) { return file_.append(piece, count); })) {
        block.on_disk = start;
      }
    }
    if (block.on_disk) {
      read_back_.resize({wanted.count});
      if (file_.read(*block.on_disk + wanted.first, read_back_.data(), wanted.count)) {
        return read_back_.data();
      }
    }
    make_room(wanted.block_bytes + bookkeeping_bytes);
    host_array<std::uint8_t, 1> pixels(shape{wanted.block_bytes});
    wanted.decode(pixels.data());
    block.pixels = std::move(pixels);
    block.decoded += wanted.block_bytes;
    in_memory_.push_back(wanted.block);
    held_bytes_ += wanted.block_bytes + bookkeeping_bytes;
    return block.pixels.data() + wanted.first;
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{32} << 20U;
  static constexpr std::size_t bookkeeping_bytes = 256;
  static constexpr std::size_t patience = 2;  // the times that a block is decoded in vain

  struct entry {
    host_array<std::uint8_t, 1> pixels;
    std::optional<std::uint64_t> on_disk;
    std::uint64_t decoded = 0;
    std::uint64_t used = 0;

    [[nodiscard]] bool is_mostly_unused() const { return 4 * used < decoded; }
  };

  void make_room(std::size_t bytes) {
    for (; !in_memory_.empty() && held_bytes_ + bytes > most_bytes; in_memory_.pop_front()) {
      const auto oldest = entries_.find(in_memory_.front());
      held_bytes_ -= oldest->second.pixels.size() + bookkeeping_bytes;
      oldest->second.pixels = {};
      if (!oldest->second.is_mostly_unused()) entries_.erase(oldest);
    }
  }

  std::map<key, entry> entries_;
  std::deque<key> in_memory_;
  std::size_t held_bytes_ = 0;
  scratch_file file_;
  host_array<std::uint8_t, 1> read_back_;
};

}  // namespace clespan::detail
