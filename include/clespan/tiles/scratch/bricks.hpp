#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/box.hpp>
#include <clespan/tiles/scratch/scratch_files.hpp>

// The host's half of kernels/whole/bricks.cl. All boxes have three axes.

namespace clespan::detail {

/// A box of a volume in a scratch file: where each brick starts and the last one ends, and then the
/// bricks.
struct packed_box {
  box place;
  std::size_t rank = 0;  // whose files have it
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
};

/// What so many pixels take if none of them packs.
std::uint64_t most_packed_bytes(std::uint64_t pixels, pixel_type type);

/// The device memory that pack() takes.
std::size_t most_packing_bytes(const array_ref& pixels);

/// Writes a plain buffer to the own files. The result's rank is left at 0.
packed_box pack(const operation& op, const array_ref& pixels, const box& place,
                scratch_files& files);

/// As in the kernels.
struct brick {
  cl_long first;
  cl_ulong start;
  std::array<cl_ushort, 4> size;
  std::array<cl_ushort, 4> from;
  std::array<cl_ushort, 4> to;
};

/// Fills parts of a plain buffer from packed boxes, many bricks at a time.
class unpacker {
 public:
  /// `dst` holds the pixels of `place`.
  unpacker(const operation& op, const array_ref& dst, const box& place, const scratch_files& files)
      : files_(&files), op_(&op), dst_(&dst), place_(&place) {}

  /// `part` lies in both boxes.
  void add(const packed_box& from, const box& part);

  /// Unpacks all that was added.
  void flush();

 private:
  /// Bytes of a member's, and where they go among those that are uploaded.
  struct stretch {
    std::size_t rank;
    std::uint64_t start;
    std::uint64_t bytes;
    std::uint64_t place;
  };

  const scratch_files* files_;
  const operation* op_;
  const array_ref* dst_;
  const box* place_;
  std::vector<brick> bricks_;
  std::vector<stretch> stretches_;
  std::uint64_t bytes_ = 0;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/scratch/impl/bricks.ipp>
#endif
