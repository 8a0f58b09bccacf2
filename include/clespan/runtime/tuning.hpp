#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/runtime/device_info.hpp>

namespace clespan::detail {

/// Every number that suits the library's kernels to a device. None of them changes a result.
///
/// The first members say what the device can do, and the rest follow from those. On a CPU one
/// work-item walks a long stretch of memory; on a GPU neighbouring items take neighbouring pixels.
struct kernel_tuning {
  bool for_cpu = false;
  std::size_t group = 1;  // the work-group size: a power of two
  std::size_t local_bytes = 0;
  std::size_t compute_units = 1;
  bool has_many_registers = false;  // an item holds some 200 values without spilling them

  // Launches
  std::uint64_t steps_per_launch = std::uint64_t{1} << 28U;  // on each unit: a fraction of a second
  std::size_t filling_groups = 16 * compute_units;  // keep the device busy while they share work
  std::size_t list_block = for_cpu ? 4096 : group;  // entries for a group, at one small step each
  // From here on an image repays a program that is compiled for its radii.
  std::size_t specialised_pixels = std::size_t{1} << 20U;
  // The local memory for tiles, since a driver keeps a little for itself.
  std::size_t tile_room = local_bytes > 256 ? local_bytes - 256 : 0;
  std::size_t item_registers = has_many_registers ? 250 : 128;

  // Pointwise
  std::size_t map_packs_per_item = for_cpu ? 4096 : 2;

  // Layout
  std::size_t remap_block = for_cpu ? 16384 : 8 * group;
  std::size_t narrow_transpose_tile = for_cpu ? 32 : 64;  // the side, for pixels of 1 or 2 bytes

  // Reductions
  std::size_t row_loads_per_item = 8;
  std::size_t column_loads_per_item = 16;
  std::size_t columns_side_by_side = 32;  // items whose loads the device joins into one
  std::size_t least_columns_per_item = for_cpu ? 1024 : 1;
  std::size_t least_reduction_part = for_cpu ? 16384 : 1;  // in pixels
  std::size_t column_groups = 6 * compute_units;  // few, as parts of columns are costly to merge
  // Few, as bytes are counted so fast that clearing and adding up each group's tables would show.
  std::size_t byte_histogram_groups = 6 * compute_units;
  std::size_t histogram_words = local_bytes >= 16384 ? 4096 : 256;  // of local memory
  std::size_t histogram_copies = for_cpu ? 4 : 32;  // in local memory, against contention

  // Sorting
  std::size_t sort_digit_bits = for_cpu ? 8 : 4;
  std::size_t sort_share = for_cpu ? 16384 : 8;  // keys for an item

  // Thresholds
  std::size_t threshold_groups = 16 * compute_units;  // each adds its own counts to the device's
  std::size_t otsu_words = local_bytes >= 32768 ? 8192 : 4096;  // of local memory
  std::size_t otsu_group_bytes = for_cpu ? 1U << 20U : 229376;  // the most that a group counts
  std::size_t contour_block = 1024;                             // pixels of one row for a group

  // Stencils
  std::uint64_t cheap_cell_reads = 256;
  int cheap_cells_per_item_log = for_cpu ? 5 : 2;
  std::uint64_t one_pass_box = 27;        // the most pixels of a box that is not taken axis by axis
  std::uint64_t one_pass_ball = 125;      // and of the box around a ball that is not taken by rows
  std::uint64_t most_sorted_pixels = 21;  // of a footprint whose rank is found by sorting
  std::size_t rank_registers = item_registers * 3 / 4;  // for the candidates of a rank
  std::size_t most_rank_words = 1200;                   // of those, in private memory
  std::size_t bit_block = for_cpu ? 1024 : group;       // words of a mask for a group
  std::size_t clahe_counter_bytes = local_bytes >= 49152 ? 32768 : local_bytes / 2;
  std::size_t eigenvalue_block = 1024;
  std::size_t focus_block = 1024;

  // Separable filters
  std::size_t separable_span = for_cpu ? 8 : 16;  // outputs along the filtered axis for an item
  std::size_t short_separable_span = for_cpu ? 8 : 4;      // compiles sooner, and fills the device
  std::size_t separable_stretch = for_cpu ? 1024 : group;  // pixels along x for a group
  std::size_t plane_tile_width = 128;
  std::size_t plane_tile_height = 32;
  std::size_t box_lines_per_item = 4;
  std::size_t box_tile_bytes = for_cpu ? 0 : 8192;
  std::size_t box_rounds = for_cpu ? 64 : 1;
  std::size_t box_load_bytes = for_cpu ? 16 : 8;
  cl_int box_sweep_radius = 9;  // beyond it, passes whose cost does not grow are faster
  // Of a tile of the one-pass filters; 0 if there are none.
  std::size_t sweep_width = group < 64 ? 0 : group >= 256 ? 64 : 32;
  std::size_t sweep_quads = 2;  // the most runs of four results for an item; twice that in a plane

  // Transforms
  std::size_t resample_columns = for_cpu ? 64 : 32;
  std::size_t resample_rows = for_cpu ? 32 : 8;
  std::size_t resample_planes = for_cpu ? 4 : 8;

  // Fourier transforms
  std::size_t spectrum_block = for_cpu ? 16384 : 4 * group;

  // Distances
  std::size_t distance_block = for_cpu ? 64 : group;
  std::size_t distance_loads_at_once = for_cpu ? 1 : 4;
  unsigned shortest_band_log = for_cpu ? 10 : 5;
  std::size_t enough_bands = std::size_t{1} << 17U;  // to keep the device busy

  // Labels
  std::size_t run_block_words = local_bytes >= 32768 ? 256 : 128;  // of 32 pixels; at least `group`
  std::size_t run_join_words = for_cpu ? 1024 : 512;
  std::size_t entry_groups = 2 * compute_units;  // share a table whose length only the device knows
  std::size_t label_packs_per_item = for_cpu ? 4096 : 4;
  std::size_t front_pack_block = for_cpu ? 1024 : group;
  std::size_t short_front = 256;         // cells that one group follows alone
  std::size_t front_steps_alone = 1024;  // in one launch
  std::size_t survey_block = 4096;

  // Floods
  int relax_plane_side_log = for_cpu ? 5 : 6;  // of a tile, where local memory allows
  int relax_cycles_alone = 64;                 // through all colours, for one group in one launch
  // A round of tiles takes about as long as so many pixels take to be merged into regions.
  std::size_t relax_round_pixels = for_cpu ? 8 : 65536;
  std::size_t relax_free_rounds = 48;
  // In an image of so many pixels, those that can fall are listed, if they are few.
  std::size_t relax_listed_from = std::size_t{1} << 20U;
  std::size_t relax_pixels_for_each_listed = for_cpu ? 32 : 2;
  std::size_t flood_block = 1024;

  // Measurements
  std::size_t record_task_words = 98304;  // that a thread of the host turns into rows at a time
  std::uint32_t texture_piece = 16384;    // the most pixels of an object that one group pairs up
  std::size_t record_threads = 12;
  std::size_t sum_copies = for_cpu || local_bytes < 32768 ? 1 : 2;  // of a long record
  std::size_t sum_rows_at_once = for_cpu ? 1 : 2;

  // Neighbours
  std::size_t neighbor_list_block = for_cpu ? 256 : group;

  // Tiles
  std::size_t first_rows_block = for_cpu ? 16384 : 8 * group;
};

/// The environment can override the kind and lower the limits, so that any can be tested anywhere.
kernel_tuning choose_tuning(cl_device_id id, const device_info& info);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/tuning.ipp>
#endif
