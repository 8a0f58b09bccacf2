#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/engines/image_parts.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

/// A volume for the passes of one operation, which share a cache.
class volume_parts {
 public:
  /// Progress is measured against `passes`, or against as many as have begun.
  volume_parts(std::string_view name, const volume_state& volume, std::size_t passes);
  volume_parts(const volume_parts&) = delete;
  volume_parts(volume_parts&&) = delete;
  volume_parts& operator=(const volume_parts&) = delete;
  volume_parts& operator=(volume_parts&&) = delete;
  ~volume_parts() { stop_keeping(volume_); }

  /// With what the passes have kept.
  [[nodiscard]] const volume_state& volume() const { return volume_; }

  /// It refers to this.
  [[nodiscard]] image_parts image();

  /// One pass: the words that `find` gives for each core, in the order of their places.
  [[nodiscard]] std::vector<std::uint64_t> survey(
      function_ref<std::vector<std::uint64_t>(const operation&, const array_ref&, const box&)>
          find);

 private:
  void run(function_ref<void(const operation&, const array_ref& core, const tile_place&)> visit);

  [[nodiscard]] pixel_counts count(std::size_t bins, pixel_counter counter);

  volume_state volume_;
  volume_passes passes_;
  std::size_t expected_;
  std::size_t begun_ = 0;
};

/// Throws shape_error if there are none.
void require_pixels_in(std::string_view name, const volume_state& volume);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/volume_parts.ipp>
#endif
