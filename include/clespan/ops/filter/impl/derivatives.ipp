#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/engines/missing.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/ops/filter/derivatives.hpp>

namespace clespan::detail {

inline constexpr std::uint64_t hessian_cost = 128;

CLESPAN_DECL stencil_program derivatives_in(pixel_type work) {
  return {&kernels::derivatives_cl, work, work, {&kernels::eigenvalues_cl}};
}

CLESPAN_DECL void gradient(call& user, std::size_t axis_from_x, const filter_options& options) {
  std::vector<double> reach(user.extents().size());
  reach[reach.size() - 1 - axis_from_x] = 1;
  user.reaches(reach, options.border);
  const filter_call call = with_all_axes(user);
  refuse_skip_nan(call.op, call.src, options);
  filter_neighbors(call, derivatives_in(call.real_type()), "central_difference",
                   rounding::to_nearest, options, {static_cast<cl_int>(axis_from_x)});
}

CLESPAN_DECL void begin_differences(const filter_call& call, const filter_options& options) {
  call.user->reaches(1, options.border);
  refuse_skip_nan(call.op, call.src, options);
}

CLESPAN_DECL void laplace(const filter_call& call, connectivity neighbors,
                          const filter_options& options) {
  begin_differences(call, options);
  filter_neighbors(call, derivatives_in(call.sum_type()), "laplace", rounding::to_nearest, options,
                   {neighbors_in(call, neighbors)});
}

CLESPAN_DECL void sobel(const filter_call& call, const filter_options& options) {
  begin_differences(call, options);
  if (call.spans(1) && (facts(call.src.type).is_real || call.src.pixel_bytes() < 4)) {
    call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
      stencil(call.op, call.src, derivatives_in(out.type), options)
          .run("sobel_in_cells", out, 512, {cl_int{call.spans(2)}}, {1, 8});
    });
    return;
  }
  filter_neighbors(call, derivatives_in(call.real_type()), "sobel", rounding::to_nearest, options,
                   {neighbors_in(call, connectivity::box)});
}

CLESPAN_DECL void edges_along(const filter_call& call, std::int64_t axis, int middle,
                              const filter_options& options) {
  const auto own = call.from_x(named_axis(*call.user, axis));
  begin_differences(call, options);
  if (!own) {
    store(call.op, 0, call.dst);
    return;
  }
  stencil_program program{&kernels::edges_along_cl, call.sum_type(), call.sum_type()};
  const auto smooths = [&](std::size_t other) { return other != *own && call.spans(other); };
  program.definitions.set("AXIS", *own).set("SMOOTHS_X", smooths(0));
  program.definitions.set("SMOOTHS_Y", smooths(1)).set("SMOOTHS_Z", smooths(2));
  call.write_as(program.result, rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, program, options)
        .run("edges_along", out, 72, {pixel_argument(program.work, middle)}, stencil::tall_cell);
  });
}

CLESPAN_DECL void hessian_eigenvalues(const filter_call& call, std::span<array_ref> outputs,
                                      const filter_options& options) {
  begin_differences(call, options);
  write_outputs(call, outputs, call.src.extents.size(), call.real_type(),
                [&](std::span<const array_ref> out) {
                  const auto axes = static_cast<cl_int>(out.size());
                  stencil(call.op, call.src, derivatives_in(call.real_type()), options)
                      .run("hessian_eigenvalues", out.front(), hessian_cost,
                           {axes, 0, axes, writes(out[out.size() / 2]), writes(out.back())});
                });
}

CLESPAN_DECL void hessian_extreme(const filter_call& call, eigenvalue which,
                                  const filter_options& options) {
  begin_differences(call, options);
  const auto axes = static_cast<cl_int>(call.src.extents.size());
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, derivatives_in(out.type), options)
        .run("hessian_eigenvalues", out, hessian_cost,
             {axes, which == eigenvalue::greatest ? 0 : axes - 1, 1, writes(out), writes(out)});
  });
}

}  // namespace clespan::detail
