#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <clespan/engines/border.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/filter.hpp>

namespace clespan::detail {

/// The `reach` of a kernel's FOR_NEIGHBORS.
argument neighbors_in(const filter_call& call, connectivity neighbors);

/// What a program of the stencil engine is made of. `kernels` follows stencil.cl, and `helpers`
/// go between them.
struct stencil_program {
  const kernel_source* kernels;
  pixel_type result;
  pixel_type work = pixel_type::float32;
  std::array<const kernel_source*, 2> helpers{};
  macros definitions = {};
};

/// Runs kernels that start with STENCIL_PARAMETERS over a plain buffer that has pixels.
class stencil {
 public:
  stencil(const operation& op, const array_ref& src, const stencil_program& program,
          const filter_options& options);

  /// The width and height of the pixels that one item finds together.
  using cell = std::array<cl_int, 2>;
  static constexpr cell tall_cell{1, 4};  // CELL_ROWS in stencil.cl

  /// `cost` is about the most pixels that are read for one cell.
  void run(std::string_view kernel, const array_ref& dst, std::uint64_t cost,
           std::initializer_list<argument> parameters = {}, cell each = {1, 1}) const;

  /// As above, for cells that are not pixels.
  void run_over(const int4& cells, std::string_view kernel, const array_ref& dst,
                std::uint64_t cost, std::initializer_list<argument> parameters) const;

  /// How many work-groups run() launches.
  [[nodiscard]] std::size_t groups(std::uint64_t cost, cell each = {1, 1}) const;

  /// For the kernels in it that are no stencils.
  [[nodiscard]] compiled_program& program() const { return *program_; }

  /// The same program over another plain buffer of the same type and shape.
  void read(const array_ref& src) { src_ = src; }

  static constexpr std::size_t tile_width = 64;
  static std::size_t tile_height(const operation& op) { return op.tuning().group / 4; }

  /// Whether run_in_tiles() can run, if a tile takes so much local memory.
  static bool has_tiles(const operation& op, const array_ref& src, std::size_t local_bytes);

  /// Whether it also suits the image.
  static bool gains_by_tiles(const operation& op, const array_ref& src, std::size_t local_bytes);

  /// For a kernel whose work-groups each take one tile. `cost` is for one pixel.
  void run_in_tiles(std::string_view kernel, const array_ref& dst, std::uint64_t cost,
                    std::initializer_list<argument> parameters) const;

 private:
  [[nodiscard]] int4 cells_of(cell each) const;

  void launch(const int4& cells, const int4& shifts, std::string_view kernel, const array_ref& dst,
              std::uint64_t cost, std::initializer_list<argument> parameters) const;

  [[nodiscard]] compiled_program& build(const stencil_program& program, border mode) const;

  [[nodiscard]] int4 tile_shifts(const int4& cells, std::uint64_t cost) const;

  const operation* op_;
  array_ref src_;
  volume_extents size_;
  compiled_program* program_;
  argument fill_;
  argument work_fill_;
};

/// A whole filter that is one kernel over the nearest neighbours.
void filter_neighbors(const filter_call& call, const stencil_program& program,
                      std::string_view kernel, rounding mode, const filter_options& options,
                      std::initializer_list<argument> parameters);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/stencil.ipp>
#endif
