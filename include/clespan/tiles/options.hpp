#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <clespan/base/halo.hpp>
#include <clespan/base/progress.hpp>
#include <clespan/runtime/device.hpp>

namespace clespan {

/// How far tiled work has come, in pixels over all its passes through the volume.
struct tile_progress {
  std::size_t done = 0;
  std::size_t total = 0;

  /// From 0 to 1.
  [[nodiscard]] double fraction() const noexcept {
    return total == 0 ? 1 : static_cast<double>(done) / static_cast<double>(total);
  }
};

/// What an operation on a tiled_volume is about to put into the scratch folder.
struct scratch_need {
  std::string operation;
  std::filesystem::path folder;
  std::uint64_t most_bytes = 0;  ///< If nothing can be compressed; of all processes together.
  std::uint64_t free_bytes = 0;  ///< On the folder's disk.
};

/// The choices that all tiled work has.
struct tile_options {
  /// The most bytes to hold on each device, the callable's arrays and temporaries included. 0 means
  /// three quarters of what the device's own budget leaves free.
  std::size_t memory_budget = 0;
  /// How far code that the library cannot follow reads around each pixel: host code, shifted views,
  /// a kernel without with_reach(). It is added to what the library's operations need. Without such
  /// code it need not be given, and only sets the least halo.
  clespan::halo halo{};
  /// The devices that share the tiles; none means the default device.
  std::vector<device> devices{};
  /// Called on the calling thread as tiles are finished.
  std::function<void(const tile_progress&)> progress{};
  /// Once this is true, no further tile starts and the call throws `cancelled`.
  const std::atomic<bool>* cancel = nullptr;
  /// A limit on each extent of a tile without its halo; empty for none.
  std::vector<std::size_t> largest_tile{};
  /// What the callable allocates for each pixel of a tile, its result included. 0 has that
  /// measured, and the halo found, by calling it on a few small probe tiles.
  double working_bytes_per_pixel = 0;
  /// The most bytes of host memory in which a tiled_volume keeps pixels from one pass for the next,
  /// in each process. 0 keeps none.
  std::size_t cache_budget = std::size_t{1} << 30U;
  /// Where a tiled_volume keeps intermediate volumes; by default the folder for temporary files.
  std::filesystem::path scratch_folder{};
  /// Called before each of those is written. It may throw, which ends the operation.
  std::function<void(const scratch_need&)> on_scratch{};
};

}  // namespace clespan
