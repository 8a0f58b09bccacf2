#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/io/impl/scratch_file.hpp>

namespace clespan::detail {

/// Keeps decoded strips, tiles and chunks of which boxes take only parts, so that each is decoded a
/// few times and not once for every box. The latest stay in memory. One that is too large for that,
/// or keeps dropping out before much of it was used, goes to a temporary file. Several threads may
/// use it at once.
class block_cache {
 public:
  using key = std::pair<std::uint64_t, std::uint64_t>;
  using piece_taker = function_ref<bool(const void* bytes, std::size_t count)>;
  using held_bytes = std::shared_ptr<const std::uint8_t>;

  /// Bytes of one block.
  struct request {
    key block;
    std::size_t block_bytes;
    std::size_t first;
    std::size_t count;
    std::size_t used;  // of them, since a box may take only some columns
    function_ref<void(void* whole)> decode;
    /// Hands over the block piece by piece, while they are taken. Returns whether all were.
    std::optional<function_ref<bool(piece_taker)>> decode_in_pieces{};
  };

  held_bytes bytes(const request& wanted) {
    std::unique_lock lock(mutex_);
    entry& block = entries_[wanted.block];
    block.used += wanted.used;
    if (block.pixels) return from(block.pixels, wanted.first);
    const bool is_wasteful =
        block.decoded >= patience * wanted.block_bytes && block.is_mostly_unused();
    if (!block.on_disk && !file_.has_failed() && (is_wasteful || wanted.block_bytes > most_bytes)) {
      block.on_disk = spill(wanted);
    }
    if (block.on_disk) {
      const std::shared_ptr<void> read_back = allocate_host(wanted.count);
      file_.read(*block.on_disk + wanted.first, read_back.get(), wanted.count);
      return from(read_back, 0);
    }
    make_room(wanted.block_bytes + bookkeeping_bytes);
    lock.unlock();
    const std::shared_ptr<void> pixels = allocate_host(wanted.block_bytes);
    wanted.decode(pixels.get());
    lock.lock();
    keep(wanted, pixels);
    return from(pixels, wanted.first);
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{32} << 20U;
  static constexpr std::size_t bookkeeping_bytes = 256;
  static constexpr std::size_t patience = 2;  // the times that a block is decoded in vain

  struct entry {
    std::shared_ptr<void> pixels;
    std::size_t bytes = 0;
    std::optional<std::uint64_t> on_disk;
    std::uint64_t decoded = 0;
    std::uint64_t used = 0;

    [[nodiscard]] bool is_mostly_unused() const { return 4 * used < decoded; }
  };

  static held_bytes from(const std::shared_ptr<void>& owner, std::size_t first) {
    return {owner, static_cast<const std::uint8_t*>(owner.get()) + first};
  }

  std::optional<std::uint64_t> spill(const request& wanted) {
    const std::uint64_t start = file_.size();
    const auto append = [&](const void* piece, std::size_t count) {
      return file_.append(piece, count);
    };
    if (wanted.decode_in_pieces) {
      if (!(*wanted.decode_in_pieces)(append)) return std::nullopt;
      return start;
    }
    const std::shared_ptr<void> whole = allocate_host(wanted.block_bytes);
    wanted.decode(whole.get());
    if (!append(whole.get(), wanted.block_bytes)) return std::nullopt;
    return start;
  }

  void keep(const request& wanted, const std::shared_ptr<void>& pixels) {
    make_room(wanted.block_bytes + bookkeeping_bytes);
    entry& block = entries_[wanted.block];
    block.decoded += wanted.block_bytes;
    if (block.pixels) return;  // another thread was faster
    in_memory_.push_back(wanted.block);
    block.pixels = pixels;
    block.bytes = wanted.block_bytes + bookkeeping_bytes;
    held_bytes_ += block.bytes;
  }

  void make_room(std::size_t bytes) {
    for (; !in_memory_.empty() && held_bytes_ + bytes > most_bytes; in_memory_.pop_front()) {
      const auto oldest = entries_.find(in_memory_.front());
      held_bytes_ -= oldest->second.bytes;
      oldest->second.pixels.reset();
      if (!oldest->second.is_mostly_unused()) entries_.erase(oldest);
    }
  }

  std::mutex mutex_;
  std::map<key, entry> entries_;
  std::deque<key> in_memory_;
  std::size_t held_bytes_ = 0;
  scratch_file file_;
};

}  // namespace clespan::detail
