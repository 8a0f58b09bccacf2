#pragma once

// The main job on pixels in the host's ordinary memory.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "parameters.hpp"

namespace bench {

/// 1000 frames at the full size of the benchmark. They repeat 40 crops of a plane.
class film {
 public:
  using table = std::vector<cle::frame_statistics<2>>;

  film(const cle::device_array<std::uint16_t, 3>& plane, std::size_t side)
      : count_(20 * (50 * plane.extent(2) / 4096)), crops_(cle::shape{crops, side, side}) {
    const std::size_t room = plane.extent(2) - side;
    for (std::size_t i = 0; i < crops; ++i) {
      cle::pull(plane.region({0, i * 67 % room, i * 131 % room}, {1, side, side}), part(i, 1));
    }
  }

  /// A table for each batch. Batches take turns on several streams, each with a thread.
  std::vector<table> tables() {
    const std::size_t batch = crops_.size() > (std::size_t{1} << 25U) ? 4 : 20;
    std::vector<table> found(count_ / batch);
    std::vector<std::future<void>> lanes;
    lanes.reserve(lines_.size());
    for (std::size_t lane = 0; lane < lines_.size(); ++lane) {
      lanes.push_back(std::async(std::launch::async, [&, lane] {
        for (std::size_t next = lane; next < found.size(); next += lines_.size()) {
          const auto frames =
              cle::as_frames(cle::push(part(next * batch % crops, batch), lines_[lane]));
          const auto mask = cle::threshold_otsu(cle::gaussian_blur(frames, 2));
          found[next] = cle::labels_statistics(cle::connected_component_labeling(mask), frames);
        }
      }));
    }
    for (auto& lane : lanes) lane.get();
    return found;
  }

  table run() {
    table all;
    for (const table& rows : tables()) all.insert(all.end(), rows.begin(), rows.end());
    return all;
  }

 private:
  static constexpr std::size_t crops = 40;

  cle::region_view<std::uint16_t, 3> part(std::size_t first, std::size_t count) {
    const std::size_t side = crops_.extent(1);
    return cle::region_view<std::uint16_t, 3>(&crops_(first, 0, 0), count, side, side);
  }

  std::size_t count_;
  cle::host_array<std::uint16_t, 3> crops_;
  std::array<cle::stream, 3> lines_;
};

inline void add_from_host(const inputs& in, const further_inputs& more) {
  const std::size_t edge = in.edge;
  row("pipeline_from_host", [&in, edge] {
    return pipeline(cle::push(cle::mdspan(in.host_volume.data(), edge, edge, edge)));
  });
  const auto frame = std::make_shared<cle::host_array<std::uint16_t, 3>>(cle::pull(more.frame));
  row("pipeline_frame_from_host", [frame] { return pipeline(cle::push(*frame)); });
  row("pipeline_film",
      [frames = std::make_shared<film>(more.plane, 4 * edge)] { return frames->tables(); });
  row("pipeline_small_film",
      [frames = std::make_shared<film>(more.plane, edge)] { return frames->tables(); });
}

}  // namespace bench
