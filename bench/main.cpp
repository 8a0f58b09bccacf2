// Times clespan through its public functions. docs/performance.md describes the rows.

#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>

#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "inputs.hpp"
#include "row.hpp"
#include "rows/cells.hpp"
#include "rows/distance.hpp"
#include "rows/expressions.hpp"
#include "rows/families.hpp"
#include "rows/flood.hpp"
#include "rows/frames.hpp"
#include "rows/frequency.hpp"
#include "rows/general.hpp"
#include "rows/geometry.hpp"
#include "rows/growth.hpp"
#include "rows/measure.hpp"
#include "rows/neighbors.hpp"
#include "rows/parameters.hpp"
#include "rows/reductions.hpp"
#include "rows/stencils.hpp"

namespace {

using bench::pipeline;
using bench::row;
using bench::setting;

/// The most memory that the pipeline's arrays hold at once, its input included.
double peak_bytes_per_voxel(const bench::inputs& in) {
  const std::size_t own = bench::peak_bytes([&] { return pipeline(in.volume); });
  return static_cast<double>(own + in.volume.capacity_bytes()) /
         static_cast<double>(in.volume.size());
}

void add_operations(const bench::inputs& in) {
  row("pipeline", [&] { return pipeline(in.volume); });
  row("gauss2", [&] { return cle::gaussian_blur(in.floats, 2); });
  row("gauss10", [&] { return cle::gaussian_blur(in.floats, 10); });
  row("gauss2_2d", [&] { return cle::gaussian_blur(in.plane, 2); });
  row("otsu", [&] { return cle::threshold_otsu(in.floats); });
  row("label", [&] { return cle::connected_component_labeling(in.mask); });
  row("label_snake", [&] { return cle::connected_component_labeling(in.line); });
  row("label_noise", [&] { return cle::connected_component_labeling(in.noise); });
  row("stats", [&] { return cle::labels_statistics(in.labels, in.volume); });
  row("stats_one_object", [&] { return cle::labels_statistics(in.one_object, in.volume); });
  row("add", [&] { return cle::add_image_and_scalar(in.floats, 1); });
  row("device_copy", [&] { return in.floats.clone(); });
  row("tiny", [&] {
    const auto small = cle::copy(in.plane.region({0, 0}, {64, 64}));
    for (int i = 0; i < 1000; ++i) static_cast<void>(cle::add_image_and_scalar(small, 1));
  });
}

void add_transfers(bench::inputs& in) {
  const auto host = in.host_floats.view();
  const std::pair half{std::size_t{0}, in.edge / 2};
  row("push", [=] { return cle::push(host); });
  row("pull", [=, &in] { cle::pull(in.floats, host); });
  row("push_box", [=] { return cle::push(cle::submdspan(host, half, half, half)); });
  row("push_slice",
      [=] { return cle::push(cle::submdspan(host, cle::full_extent, cle::full_extent, 1)); });
}

/// The whole volume going up and coming down between pinned arrays.
class round_trip {
 public:
  explicit round_trip(const bench::inputs& in)
      : up_(cle::create_pinned(in.cube)),
        down_(cle::create_pinned(in.cube)),
        target_(cle::create(in.cube, streams_[0])),
        source_(cle::create(in.cube, streams_[1])) {
    cle::pull(in.floats, up_);
    cle::copy(in.floats, source_);
  }

  /// The ceiling: one transfer each way at once, and no compute.
  void both_ways() {
    cle::push_async(up_, target_);
    cle::pull_async(source_, down_);
    finish();
  }

  /// Slabs take turns on the streams, so one uploads while one is blurred and one downloads.
  void overlapped() {
    constexpr std::size_t slabs = 32;
    const std::size_t depth = up_.extent(0) / slabs;
    for (std::size_t slab = 0; slab < slabs; ++slab) {
      const auto part = [&](auto& whole) {
        return cle::submdspan(whole.view(), std::pair{slab * depth, (slab + 1) * depth},
                              cle::full_extent, cle::full_extent);
      };
      auto pixels = cle::create_like(part(up_), streams_[slab % streams_.size()]);
      cle::push_async(part(up_), pixels);
      cle::pull_async(cle::gaussian_blur(pixels, {0, 2, 2}), part(down_));
    }
    finish();
  }

 private:
  void finish() const {
    for (const cle::stream& line : streams_) line.finish();
  }

  std::array<cle::stream, 3> streams_;
  cle::host_array<float, 3> up_;
  cle::host_array<float, 3> down_;
  cle::device_array<float, 3> target_;
  cle::device_array<float, 3> source_;
};

/// Saves inputs and outputs as raw pixels, for compare.py to give to the peers and check.
void save_arrays(const bench::inputs& in, const bench::further_inputs& more,
                 const std::filesystem::path& folder) {
  const bench::saver save(folder);
  const auto save_table = [&](const char* name, const auto& table) {
    std::vector<double> columns;
    for (const auto& object : table) {
      columns.insert(columns.end(), {static_cast<double>(object.area), object.mean_intensity});
    }
    save(name, columns);
  };
  save("volume", in.host_volume);
  save("plane", cle::pull(in.plane));
  save("snake", cle::pull(in.line));
  save("gauss2", cle::pull(cle::gaussian_blur(in.floats, 2)));
  save("gauss10", cle::pull(cle::gaussian_blur(in.floats, 10)));
  save("gauss2_2d", cle::pull(cle::gaussian_blur(in.plane, 2)));
  save("otsu", cle::pull(cle::threshold_otsu(in.floats)));
  save("label", cle::pull(in.labels));
  save("label_snake", cle::pull(cle::connected_component_labeling(in.line)));
  save("add", cle::pull(cle::add_image_and_scalar(in.floats, 1)));
  bench::save_expressions(in, save);
  bench::save_reductions(in, save);
  bench::save_stencils(in, save);
  bench::save_geometry(in, save);
  bench::save_growth(in, save);
  bench::save_distances(in, save);
  bench::save_flood(in, save);
  bench::save_parameters(in, more, save);
  const bench::cell_inputs cells(more);
  bench::save_cells(cells, save);
  bench::save_families(cells, save);
  save_table("pipeline_sigma_1.5", pipeline(in.volume, 1.5));
  save_table("pipeline_sigma_3", pipeline(in.volume, 3));
  save_table("pipeline_stack", pipeline(more.stack, {0.8, 2.5, 2.5}));
  save_table("pipeline_frame", pipeline(more.frame));
  save_table("pipeline_small_frame", pipeline(more.small_frame));
  save_table("pipeline_from_host", pipeline(in.volume));
  save_table("pipeline_frame_from_host", pipeline(more.frame));
  save_table("pipeline_film", bench::film(more.plane, 4 * in.edge).run());
  save_table("pipeline_small_film", bench::film(more.plane, in.edge).run());
  save_table("stats_extended", cle::extended_labels_statistics(in.labels, in.volume));
  save_table("stats_float", cle::labels_statistics(in.labels, in.floats));
  save_table("stats", cle::labels_statistics(in.labels, in.volume));
  save_table("pipeline", pipeline(in.volume));
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const cle::device gpu = cle::default_device();
  const bool is_gpu = gpu.info().type == cle::device_type::gpu;
  bench::inputs in(std::stoul(setting("CLESPAN_BENCH_EDGE", is_gpu ? "512" : "256")));
  benchmark::AddCustomContext("device", gpu.name());
  benchmark::AddCustomContext("kind", is_gpu ? "gpu" : "cpu");
  benchmark::AddCustomContext("driver", gpu.info().driver_version);
  benchmark::AddCustomContext("edge", std::to_string(in.edge));
  benchmark::AddCustomContext("pipeline_bytes_per_voxel", std::to_string(peak_bytes_per_voxel(in)));

  add_operations(in);
  bench::add_expressions(in);
  bench::add_reductions(in);
  bench::add_stencils(in);
  bench::add_geometry(in);
  bench::add_growth(in);
  bench::add_measure(in);
  bench::add_neighbors(in);
  bench::add_distances(in);
  bench::add_flood(in);
  const bench::further_inputs more(in);
  bench::add_parameters(in, more);
  const bench::cell_inputs cells(more);
  bench::add_cells(in, cells);
  bench::add_families(cells);
  bench::add_from_host(in, more);
  bench::add_deconvolution(more);
  bench::add_general(in.edge);
  add_transfers(in);
  round_trip trip(in);
  row("pinned_both_ways", [&] { trip.both_ways(); });
  row("overlapped", [&] { trip.overlapped(); });
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();

  if (const auto folder = setting("CLESPAN_BENCH_SAVE", ""); !folder.empty()) {
    save_arrays(in, more, folder);
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
