#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <clespan/base/light_vector.hpp>
#include <clespan/kernels/filter.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/filter/border.hpp>
#include <clespan/ops/pointwise/map.hpp>

namespace clespan::detail {

/// A kernel's int4: x, y, z and one more.
using int4 = std::array<cl_int, 4>;

/// A filter's operation, its input as a plain buffer, and its output, which has the same shape.
struct filter_call {
  operation op;
  array_ref src;
  array_ref dst;

  /// Lets `fill` write a plain buffer of `type` that overlaps no input, and sees that into `dst`.
  /// `other` is a second input, if there is one.
  CLESPAN_HOST_CONTROL void write_as(pixel_type type, rounding mode,
                                     function_ref<void(const array_ref&)> fill,
                                     const array_ref& other = {}) const {
    if (src.size() == 0) return;
    if (type == dst.type) {
      op.write(dst, {&src, &other}, fill);
      return;
    }
    const array_ref exact = op.temporary(type, dst.extents);
    fill(exact);
    convert_pixels(op, exact, dst, mode);
  }

  [[nodiscard]] pixel_type real_type() const { return op.working_real(src.type, dst.type); }

  /// The type for sums and products: between integers they are exact.
  [[nodiscard]] pixel_type sum_type() const {
    return facts(src.type).is_real || facts(dst.type).is_real ? real_type() : pixel_type::int64;
  }

  /// Whether a filter works along an axis, counted from x. One of extent 1 is skipped, unless the
  /// border puts something else beside it.
  [[nodiscard]] bool spans(std::size_t axis, border mode) const {
    return axis < src.extents.size() && (xyz_of(src.extents)[axis] > 1 || mode == border::constant);
  }

  /// The `reach` of a kernel's FOR_NEIGHBOURS.
  [[nodiscard]] argument reach(connectivity neighbours, border mode = border::nearest) const {
    return vector_argument(int4{spans(0, mode), spans(1, mode), spans(2, mode),
                                neighbours == connectivity::sphere ? 1 : 3});
  }
};

template <class Src, class Dst>
filter_call begin_filter(std::string_view name, const Src& src, const Dst& dst) {
  require_spatial<Src>();
  const operation op(name, ref_of(dst));
  return {op, matching_input(op, src, dst), ref_of(dst)};
}

/// What a program of the stencil engine is made of. `kernels` follows stencil.cl, and `helpers`
/// goes between them.
struct stencil_program {
  const kernel_source* kernels;
  pixel_type result;
  pixel_type work = pixel_type::float32;
  const kernel_source* helpers = nullptr;
  macros definitions = {};
};

/// Runs kernels that start with STENCIL_PARAMETERS over a plain buffer that has pixels.
class stencil {
 public:
  CLESPAN_HOST_CONTROL stencil(const operation& op, const array_ref& src,
                               const stencil_program& program, const filter_options& options)
      : op_(&op),
        src_(src),
        size_(op.volume_of(src)),
        program_(&build(program, options.border)),
        fill_(pixel_argument(src.type, options.constant)),
        work_fill_(pixel_argument(program.work, options.constant)) {}

  /// The width and height of the pixels that one item finds together.
  using cell = std::array<cl_int, 2>;
  static constexpr cell tall_cell{1, 4};  // CELL_ROWS in stencil.cl

  /// `cost` is about the most pixels that are read for one cell.
  /// The work is cut into launches of a fraction of a second, or a display's driver would end it.
  CLESPAN_HOST_CONTROL void run(std::string_view kernel, const array_ref& dst, std::uint64_t cost,
                                std::initializer_list<argument> parameters = {},
                                cell each = {1, 1}) const {
    const int4 cells{((size_.width - 1) / each[0]) + 1, ((size_.height - 1) / each[1]) + 1,
                     size_.depth, 1};
    const int4 shifts = tile_shifts(cells, cost);
    std::array<cl_uint, 4> tiles{};
    std::uint64_t all_tiles = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      tiles[axis] = static_cast<cl_uint>((cells[axis] - 1) >> shifts[axis]) + 1;
      all_tiles *= tiles[axis];
    }
    if (all_tiles > UINT32_MAX) {
      fail<shape_error>({op_->name(), ": an array of shape ", src_.extents, " is too large"});
    }

    const argument size = vector_argument(int4{size_.width, size_.height, size_.depth, 1});
    light_vector<argument> arguments{reads(src_),
                                     writes(dst),
                                     size,
                                     fill_,
                                     work_fill_,
                                     vector_argument(cells),
                                     vector_argument(shifts)};
    const std::size_t tiles_index = arguments.size();
    arguments.emplace_back(0);
    arguments.append(parameters);

    constexpr std::uint64_t reads_per_unit = std::uint64_t{1} << 28U;
    const std::uint64_t per_unit = (reads_per_unit >> shifts[3]) / (cost + 1);
    const std::uint64_t per_launch =
        op_->device().info.compute_units * (std::max)(per_unit, std::uint64_t{1});
    for (std::uint64_t first = 0; first < all_tiles; first += per_launch) {
      if (first > 0) op_->line().flush();  // or the driver may join the launches again
      tiles[3] = static_cast<cl_uint>(first);
      arguments[tiles_index] = vector_argument(tiles);
      op_->run(*program_, kernel, (std::min)(per_launch, all_tiles - first), arguments);
    }
  }

 private:
  [[nodiscard]] compiled_program& build(const stencil_program& program, border mode) const {
    macros definitions = program.definitions;
    definitions.set("BORDER", static_cast<int>(mode)).type("SRC", src_.type);
    definitions.type("DST", program.result).type("WORK", program.work);
    if (program.helpers == nullptr) {
      return op_->build({&kernels::border_cl, &kernels::stencil_cl, program.kernels}, definitions);
    }
    return op_->build({&kernels::border_cl, &kernels::stencil_cl, program.helpers, program.kernels},
                      definitions);
  }

  // A tile is 32 cells wide and as flat as the image allows. Cheap cells come several to an item.
  [[nodiscard]] int4 tile_shifts(const int4& cells, std::uint64_t cost) const {
    const std::size_t group = (std::max)(op_->tuning().group, std::size_t{32});
    const int all = std::countr_zero(group) + (cost > 256 ? 0 : op_->tuning().for_cpu ? 5 : 2);
    const auto enough_for = [&](std::size_t axis) {
      return static_cast<int>(std::bit_width(static_cast<unsigned>(cells[axis] - 1)));
    };
    const int y = (std::min)(enough_for(1), all - (std::min)(enough_for(0), 5));
    const int x = (std::min)(enough_for(0), all - y);
    const int z = (std::min)(enough_for(2), all - y - x);
    return {x, y, z, x + y + z};
  }

  const operation* op_;
  array_ref src_;
  volume_extents size_;
  compiled_program* program_;
  argument fill_;
  argument work_fill_;
};

/// A whole filter that is one kernel over the nearest neighbours.
CLESPAN_HOST_CONTROL inline void filter_neighbours(const filter_call& call,
                                                   const stencil_program& program,
                                                   std::string_view kernel, rounding mode,
                                                   const filter_options& options,
                                                   std::initializer_list<argument> parameters) {
  call.write_as(program.result, mode, [&](const array_ref& out) {
    stencil(call.op, call.src, program, options).run(kernel, out, 27, parameters);
  });
}

}  // namespace clespan::detail
