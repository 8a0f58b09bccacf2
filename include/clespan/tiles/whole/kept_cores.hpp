#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/host_cache.hpp>

namespace clespan::detail {

/// What a volume's steps gave in the passes of one operation, as far as the cache had room.
class kept_cores {
 public:
  kept_cores(std::shared_ptr<host_cache> room, pixel_type type, dims volume)
      : room_(std::move(room)), type_(type), volume_(std::move(volume)) {}
  kept_cores(const kept_cores&) = delete;
  kept_cores(kept_cores&&) = delete;
  kept_cores& operator=(const kept_cores&) = delete;
  kept_cores& operator=(kept_cores&&) = delete;
  ~kept_cores() { room_->give_back(bytes_); }

  [[nodiscard]] bool covers(const box& core) const { return store_.covers(core); }

  /// The pixels as a plain buffer, if it has them all.
  [[nodiscard]] std::optional<array_ref> find(const operation& op, const box& core) const;

  /// Keeps a core, unless it has some of it already. Calls may overlap if their cores do not.
  void offer(const operation& op, const box& core, const array_ref& pixels);

  /// It takes no more. Each tile then has its pixels from the same origin in every pass, which
  /// labels rely on where a step works by tile.
  void close() { is_open_ = false; }

 private:
  std::shared_ptr<host_cache> room_;
  pixel_type type_;
  dims volume_;
  box_store store_;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<bool> is_open_ = true;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/kept_cores.ipp>
#endif
