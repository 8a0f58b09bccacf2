#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>

#include <clespan/array/storage.hpp>
#include <clespan/base/parallel.hpp>
#include <clespan/tiles/host_cache.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

/// Throws unless `sink` can take what is computed from `source`. Writing over the source is safe
/// only if no pixel is read after its own result is in.
void require_sink(std::string_view name, const volume_ref& source, const volume_ref& sink,
                  bool reads_neighbors);

/// As above, but the shapes may differ.
void require_apart(std::string_view name, const volume_ref& source, const volume_ref& sink,
                   bool reads_neighbors);

/// A box of a source in a new buffer, as region_transfer moves it.
array_ref load_box(const stream& line, const volume_ref& source, const box& part, std::mutex& turn,
                   host_cache* cache, std::string_view purpose);

/// A box of a concurrent volume, for the staging threads to move piece by piece. It refers to both.
host_ref host_of(const volume_ref& volume, const box& part);

/// Moves boxes of one source or sink to or from a device, on a stream of its own. It neither waits
/// for other streams nor holds them up, so its user must keep them off the buffer meanwhile.
class region_transfer {
 public:
  /// `turn` is held during each call of a volume that is not concurrent. `sharers` counts the
  /// transfers that run at once on the device, this one among them. A source may have a `cache`.
  region_transfer(const stream& line, direction way, const volume_ref& volume, std::mutex& turn,
                  host_cache* cache, std::size_t sharers = 1)
      : line_(line), way_(way), volume_(&volume), turn_(&turn), cache_(cache), sharers_(sharers) {}

  /// `array` is a plain buffer of the box's size. The transfer is complete on return.
  void move(const box& part, const array_ref& array);

 private:
  void move_on_bus(host_ref host, const array_ref& array) const;

  stream line_;
  direction way_;
  const volume_ref* volume_;
  std::mutex* turn_;
  host_cache* cache_;
  std::size_t sharers_;
  std::shared_ptr<void> buffer_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/region_transfer.ipp>
#endif
