#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/io/impl/ordered_pixels.hpp>
#include <clespan/io/zarr/impl/array.hpp>
#include <clespan/io/zarr/impl/shrink.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan::detail {

/// Writes the chunks of one array, from many threads and processes. The parts of a chunk, and the
/// chunks of a shard, wait in files until the last has come, so memory does not depend on the
/// order.
class zarr_chunk_writer {
 public:
  /// Makes the pixels of a box.
  using filler = function_ref<void(const box&, const strided_pixels&)>;

  zarr_chunk_writer(const image_plan& plan, const zarr_array& array, std::filesystem::path waiting)
      : plan_(&plan),
        array_(&array),
        waiting_(std::move(waiting)),
        grid_(array.grid()),
        steps_(dense_steps(array.chunk, array.coding.bytes())),
        done_(dense_bytes(grid_, 1)) {}

  /// Calls `task` on all cores with what `part` has of each chunk.
  void for_each_chunk_of(const box& part, function_ref<void(const box&)> task) const {
    const piece_grid pieces(part, array_->chunk, 0);
    for_each_in_parallel(pieces.count(), io_threads(pieces.count(), 3 * chunk_bytes()),
                         [&](std::size_t index) { task(pieces[index]); });
  }

  /// The number of the file that has the chunk of a piece.
  [[nodiscard]] std::size_t file_number(const box& piece) const {
    return number_in(grid_, array_->file_place(place_of(piece)));
  }

  /// Takes a box that lies within one chunk.
  void add(const box& piece, filler fill) {
    const dims place = place_of(piece);
    if (piece == inside(place)) {
      store(place, fill);
      return;
    }
    const std::size_t number = number_in(grid_, place);
    std::string record = text({bytes_of(piece.origin), bytes_of(piece.extents)});
    const std::size_t header = record.size();
    record.resize(header + (piece.size() * array_->coding.bytes()));
    fill(piece, {reinterpret_cast<std::byte*>(&record[header]),
                 dense_steps(piece.extents, array_->coding.bytes())});
    std::unique_lock lock(mutex_);
    if (done_[number]) refuse_overlap();
    const std::uint64_t offset = parts_[number].bytes;
    parts_[number].bytes += record.size();
    lock.unlock();
    write_to(parts_file(number, plan_->members->rank), offset, record);
    lock.lock();
    parts_[number].pixels += piece.size();
    if (parts_[number].pixels < inside(place).size()) return;
    parts_.erase(number);
    lock.unlock();
    join_parts(number, {plan_->members->rank});
  }

  /// Ends the chunks and shards that several processes had a share in. All of them call it.
  void finish() {
    share_out(parts_, [&](std::size_t number, const dims& ranks) { join_parts(number, ranks); });
    const dims done =
        gather_values(*plan_->members,
                      dims{static_cast<std::size_t>(std::count(done_.begin(), done_.end(), true))});
    if (std::accumulate(done.begin(), done.end(), std::size_t{0}) != done_.size()) refuse_overlap();
    share_out(in_shards_, [&](std::size_t number, const dims&) { pack_shard(place_at(number)); });
  }

  [[nodiscard]] const neighbor_census& census() const { return census_; }

 private:
  struct waiting_parts {
    std::uint64_t bytes = 0;
    std::size_t pixels = 0;
  };

  [[noreturn]] void refuse_overlap() const {
    plan_->refuse({"boxes overlapped, or some pixels were not given"});
  }

  [[nodiscard]] std::size_t chunk_bytes() const {
    return dense_bytes(array_->chunk, array_->coding.bytes());
  }

  [[nodiscard]] dims place_of(const box& piece) const {
    dims place = piece.origin;
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] /= array_->chunk[axis];
    return place;
  }

  [[nodiscard]] dims place_at(std::size_t number) const { return place_in(grid_, number); }

  /// A cell of a grid, as far as `whole` goes.
  static box cell_at(dims place, const dims& cell, const dims& whole) {
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] *= cell[axis];
    return overlap_of({place, cell}, box_over(whole));
  }

  [[nodiscard]] box inside(const dims& place) const {
    return cell_at(place, array_->chunk, array_->extents);
  }

  [[nodiscard]] std::filesystem::path parts_file(std::size_t number, std::size_t rank) const {
    return waiting_ / text({number, ".", rank});
  }

  [[nodiscard]] std::filesystem::path packed_file(const dims& place) const {
    return waiting_ / text({number_in(grid_, place)});
  }

  void write_to(const std::filesystem::path& path, std::uint64_t offset,
                std::string_view bytes) const {
    byte_file file(plan_->path, with_folder(path));
    file.write(offset, bytes);
    file.close();
  }

  [[nodiscard]] const std::filesystem::path& with_folder(const std::filesystem::path& file) const {
    std::error_code problem;
    std::filesystem::create_directories(file.parent_path(), problem);
    if (problem) fail_file("write", plan_->path, problem.value());
    return file;
  }

  /// Reads a waiting file, and removes it.
  static std::string take_file(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
    return bytes;
  }

  /// Gives each number that any process has in its map to one of them, with the ranks that have it.
  template <class Map>
  void share_out(const Map& own, function_ref<void(std::size_t, const dims&)> task) const {
    const team& members = *plan_->members;
    dims numbers;
    for (const auto& entry : own) numbers.push_back(entry.first);
    const std::vector<std::string> lists = members.gather(bytes_of(numbers), true);
    std::map<std::size_t, dims> ranks;
    for (std::size_t rank = 0; rank < lists.size(); ++rank) {
      for (const std::size_t number : values_in<std::size_t>(lists[rank]))
        ranks[number].push_back(rank);
    }
    numbers.clear();
    for (std::size_t turn = 0; const auto& entry : ranks) {
      if (turn++ % members.size == members.rank) numbers.push_back(entry.first);
    }
    members.together([&] {
      for_each_in_parallel(
          numbers.size(), io_threads(numbers.size(), 4 * chunk_bytes()),
          [&](std::size_t index) { task(numbers[index], ranks.at(numbers[index])); });
    });
  }

  void join_parts(std::size_t number, const dims& ranks) {
    store(place_at(number), [&](const box& whole, const strided_pixels& into) {
      const std::size_t half = grid_.size() * sizeof(std::size_t);
      const std::size_t bytes = array_->coding.bytes();
      std::vector<std::byte> given(whole.size());
      const strided_pixels marks{given.data(), dense_strides(whole.extents)};
      for (const std::size_t rank : ranks) {
        const std::string records = take_file(parts_file(number, rank));
        for (std::string_view rest = records; !rest.empty();) {
          const box piece{values_in<std::size_t>(rest.substr(0, half)),
                          values_in<std::size_t>(rest.substr(half, half))};
          rest.remove_prefix((std::min)(rest.size(), 2 * half));
          if (piece.extents.size() != grid_.size() || piece.size() == 0 ||
              overlap_of(piece, whole) != piece || piece.size() * bytes > rest.size()) {
            refuse_overlap();
          }
          copy_strided(&rest.front(), dense_steps(piece.extents, bytes), into.at(whole, piece),
                       piece.extents, bytes);
          copy_strided("\1", dims(grid_.size()), marks.at(whole, piece), piece.extents, 1);
          rest.remove_prefix(piece.size() * bytes);
        }
      }
      if (std::find(given.begin(), given.end(), std::byte{}) != given.end()) refuse_overlap();
    });
  }

  void store(const dims& place, filler fill) {
    const box whole = inside(place);
    const std::size_t bytes = chunk_bytes();
    buffers_.lend([&](std::pair<work_buffer, work_buffer>& buffers) {
      std::byte* pixels = buffers.first.room_for(bytes);
      if (whole.extents != array_->chunk) std::memset(pixels, 0, bytes);
      fill(whole, {pixels, steps_});
      const bool is_blank =
          pixels[0] == std::byte{} && std::memcmp(pixels, pixels + 1, bytes - 1) == 0;
      if (is_blank) return;
      census_.add(array_->coding.stored, pixels, dense_bytes(array_->chunk, 1));
      write_to(array_->shards ? packed_file(place) : array_->file_at(place), 0,
               pack_chunk(array_->packing, pixels, bytes, array_->coding.bytes(), array_->shuffles,
                          buffers.second));
    });
    std::unique_lock lock(mutex_);
    const std::size_t number = number_in(grid_, place);
    if (done_[number]) refuse_overlap();
    done_[number] = true;
    if (!array_->shards) return;
    const dims shard = array_->file_place(place);
    if (++in_shards_[number_in(grid_, shard)] <
        cell_at(shard, array_->shards->chunks, grid_).size())
      return;
    in_shards_.erase(number_in(grid_, shard));
    lock.unlock();
    pack_shard(shard);
  }

  void pack_shard(const dims& shard) const {
    const dims chunks = array_->shards.value_or(zarr_shards{}).chunks;
    const box places = cell_at(shard, chunks, grid_);
    binary_fields index{std::string(dense_bytes(chunks, 16) + 4, '\xFF')};
    std::optional<byte_file> file;
    std::uint64_t length = 0;
    for_each_cell(places, dims(chunks.size(), 1), [&](const dims& place, const box& cell) {
      std::error_code absent;
      if (!std::filesystem::exists(packed_file(place), absent) && !absent) return;
      if (!file) file.emplace(plan_->path, with_folder(array_->file_at(shard)));
      const std::string packed = take_file(packed_file(place));
      const std::size_t entry = 16 * number_in(chunks, seen_from(places, cell).origin);
      index.put<std::uint64_t>(entry, length);
      index.put<std::uint64_t>(entry, packed.size(), 1);
      file->write(std::exchange(length, length + packed.size()), packed);
    });
    if (!file) return;
    const std::size_t checked = index.bytes.size() - 4;
    index.put<std::uint32_t>(checked, crc32c(std::string_view(index.bytes).substr(0, checked)));
    file->write(length, index.bytes);
    file->close();
  }

  const image_plan* plan_;
  const zarr_array* array_;
  std::filesystem::path waiting_;
  dims grid_;
  dims steps_;
  std::mutex mutex_;
  std::vector<bool> done_;
  std::map<std::size_t, waiting_parts> parts_;
  std::map<std::size_t, std::size_t> in_shards_;  // the chunks that are done
  neighbor_census census_;
  spares<std::pair<work_buffer, work_buffer>> buffers_;
};

}  // namespace clespan::detail
