#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include <clespan/io/zarr/impl/array.hpp>

namespace clespan::detail {

/// Finds the bytes of chunks. Several threads may use it at once.
class zarr_locator {
 public:
  struct found_chunk {
    std::shared_ptr<const byte_file> file;
    std::uint64_t offset;
    std::uint64_t length;
  };

  explicit zarr_locator(const zarr_array& array) : array_(&array) {}

  /// Nothing if the chunk is blank.
  std::optional<found_chunk> find(const dims& place) {
    if (!array_->shards) {
      const std::shared_ptr<const byte_file> file = open(place);
      if (!file) return std::nullopt;
      return found_chunk{file, 0, file->size()};
    }
    const zarr_shards& shards = *array_->shards;
    const std::shared_ptr<const open_shard> shard = shard_at(array_->file_place(place), shards);
    if (!shard->file) return std::nullopt;
    const dims steps = steps_in_order(shards.chunks, shards.order, 16);
    std::size_t entry = 0;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      entry += place[axis] % shards.chunks[axis] * steps[axis];
    }
    found_chunk found{shard->file, shard->index.get<std::uint64_t>(entry),
                      shard->index.get<std::uint64_t>(entry, 1)};
    if (found.offset == UINT64_MAX && found.length == UINT64_MAX) return std::nullopt;
    if (!found.file->holds(found.offset, found.length)) found.file->refuse_past_end();
    return found;
  }

 private:
  struct open_shard {
    std::shared_ptr<const byte_file> file;
    binary_fields index;
  };

  /// Null only if the file is not there. One that cannot be opened is an error.
  [[nodiscard]] std::shared_ptr<const byte_file> open(const dims& place) const {
    const std::filesystem::path path = array_->file_at(place);
    std::error_code problem;
    // A link that leads nowhere stands for a file that was not fetched.
    static_cast<void>(std::filesystem::symlink_status(path, problem));
    if (problem != std::errc::no_such_file_or_directory)
      return std::make_shared<const byte_file>(path);
    if (!std::filesystem::is_directory(array_->folder, problem)) {
      refuse_to_read(array_->folder, {"it was removed while it was being read"});
    }
    return nullptr;
  }

  std::shared_ptr<const open_shard> shard_at(const dims& place, const zarr_shards& shards) {
    constexpr std::size_t most_files = 64;
    constexpr std::size_t most_bytes = std::size_t{32} << 20U;
    const std::lock_guard lock(mutex_);
    if (const auto known = shards_.find(place); known != shards_.end()) return known->second;
    const auto shard = std::make_shared<open_shard>(open_shard{open(place), {}});
    const std::uint64_t bytes = shards.index_bytes();
    if (shard->file) {
      const byte_file& file = *shard->file;
      if (file.size() < bytes) file.refuse({"it is truncated: it is shorter than a shard's index"});
      shard->index = {file.bytes_at(shards.is_first ? 0 : file.size() - bytes, bytes),
                      shards.byte_order};
      std::string_view checked = shard->index.bytes;
      if (shards.has_checksum && !strip_crc32c(checked)) {
        file.refuse({"it is truncated or damaged: the checksum of the shard's index is wrong"});
      }
    }
    if (shards_.size() >= (std::min)(most_files, std::size_t{most_bytes / bytes})) shards_.clear();
    return shards_[place] = shard;
  }

  const zarr_array* array_;
  std::mutex mutex_;
  std::map<dims, std::shared_ptr<const open_shard>> shards_;
};

class zarr_reader : public array_reader {
 public:
  /// `facts` has the series, levels and placement.
  zarr_reader(const std::filesystem::path& store, zarr_array array, const stored_axes& axes,
              const image_info& facts, const image_read_options& options)
      : array_reader(store), array_(std::move(array)), grid_(array_.grid()) {
    info.type = array_.coding.value_type();
    info.series = facts.series;
    info.levels = facts.levels;
    info.placement = facts.placement;
    set_axes(axes, options);
    set_block(array_.chunk);
    steps_ = steps_in_order(array_.chunk, array_.order, detail::facts(info.type).bytes);
  }

 private:
  void read_stored(const box& part, const strided_pixels& into) override {
    for_each_cell(part, array_.chunk, [&](const dims& place, const box& cell) {
      const std::optional<zarr_locator::found_chunk> found = locator_.find(place);
      if (!found) {
        const box shared = overlap_of(cell, part);
        copy_strided(array_.fill.data(), dims(place.size()), into.at(part, shared), shared.extents,
                     facts(info.type).bytes);
        return;
      }
      const std::size_t bytes = cell.size() * array_.coding.bytes();
      if (bytes > capped_product(found->length, greatest_expansion(array_.packing)) ||
          found->length / 2 > bytes + 1024) {
        refuse_chunk(*found, bytes);
      }
      take_from_block(number_in(grid_, place), cell, steps_, part, into, [&](std::byte* values) {
        decode_into(values, array_.coding, cell.size(),
                    [&](std::byte* samples) { unpack(*found, samples, bytes); });
      });
    });
  }

  void unpack(const zarr_locator::found_chunk& chunk, std::byte* samples, std::size_t bytes) {
    if (array_.packing == zarr_packing::none && !array_.has_checksum && chunk.length == bytes) {
      chunk.file->read(chunk.offset, samples, bytes);
      return;
    }
    packed_.lend([&](work_buffer& buffer) {
      auto* stored = reinterpret_cast<char*>(buffer.room_for(chunk.length));
      chunk.file->read(chunk.offset, stored, chunk.length);
      std::string_view packed(stored, chunk.length);
      if (array_.has_checksum && !strip_crc32c(packed)) {
        chunk.file->refuse({"it is truncated or damaged: the checksum of a chunk is wrong"});
      }
      if (!unpack_chunk(array_.packing, packed, samples, bytes)) refuse_chunk(chunk, bytes);
    });
  }

  [[noreturn]] static void refuse_chunk(const zarr_locator::found_chunk& chunk, std::size_t bytes) {
    chunk.file->refuse({"it is truncated or damaged: a chunk of ", chunk.length,
                        " bytes does not decode to the ", bytes, " that it should hold"});
  }

  zarr_array array_;
  dims grid_;
  dims steps_;
  zarr_locator locator_{array_};
  spares<work_buffer> packed_;
};

}  // namespace clespan::detail
