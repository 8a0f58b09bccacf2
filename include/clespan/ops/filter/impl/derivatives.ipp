#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <clespan/ops/filter/derivatives.hpp>

namespace clespan::detail {

CLESPAN_DECL void filter_gradient(const filter_call& call, std::size_t axis,
                                  const filter_options& options) {
  filter_neighbors(call, derivatives_in(call.real_type()), "central_difference",
                   rounding::to_nearest, options, {static_cast<cl_int>(axis)});
}

CLESPAN_DECL void filter_laplace(const filter_call& call, connectivity neighbors,
                                 const filter_options& options) {
  filter_neighbors(call, derivatives_in(call.sum_type()), "laplace", rounding::to_nearest, options,
                   {neighbors_in(call.src, neighbors)});
}

CLESPAN_DECL void filter_sobel(const filter_call& call, const filter_options& options) {
  filter_neighbors(call, derivatives_in(call.real_type()), "sobel", rounding::to_nearest, options,
                   {neighbors_in(call.src, connectivity::box)});
}

CLESPAN_DECL void filter_hessian_extreme(const filter_call& call, eigenvalue which,
                                         const filter_options& options) {
  const std::size_t rank = call.src.extents.size();
  const auto axes = static_cast<cl_int>(rank == 3 && !call.spans(2) ? 2 : rank);
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, derivatives_in(out.type), options)
        .run("hessian_eigenvalues", out, hessian_cost,
             {axes, which == eigenvalue::greatest ? 0 : axes - 1, 1, writes(out), writes(out)});
  });
}

CLESPAN_DECL void filter_hessian(const filter_call& call, std::span<const array_ref> outputs,
                                 const filter_options& options) {
  const operation& op = call.op;
  const pixel_type work = call.real_type();
  std::vector<array_ref> targets;
  for (const array_ref& dst : outputs) {
    require_shape(op.name(), "dst", dst.extents, call.src.extents);
    if (dst.memory && &dst.memory->device() != &op.device()) {
      fail<argument_error>({op.name(), ": the arrays of dst are on different devices"});
    }
    const bool direct = dst.is_plain() && dst.type == work && !may_overlap(dst, call.src);
    targets.push_back(direct ? dst : op.temporary(work, dst.extents));
  }
  if (call.src.size() == 0) return;
  const auto axes = static_cast<cl_int>(targets.size());
  stencil(op, call.src, derivatives_in(work), options)
      .run("hessian_eigenvalues", targets.front(), hessian_cost,
           {axes, 0, axes, writes(targets[targets.size() / 2]), writes(targets.back())});
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].memory != outputs[i].memory)
      convert_pixels(op, targets[i], outputs[i], rounding::to_nearest);
  }
}

}  // namespace clespan::detail
