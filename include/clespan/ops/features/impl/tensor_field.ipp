#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/features/impl/tensor_field.hpp>

namespace clespan::detail {

CLESPAN_DECL tensor_field::tensor_field(const filter_call& call)
    : axes(call.src.extents.size()), elements(axes * (axes + 1) / 2) {
  for (array_ref& element : elements)
    element = call.op.temporary(call.real_type(), call.src.extents);
}

CLESPAN_DECL void tensor_field::measure(const operation& op, std::string_view kernel,
                                        std::initializer_list<argument> parameters) const {
  const std::uint64_t pixels = elements[0].size();
  std::vector<argument> arguments({reads(nth(0)), reads(nth(1)), reads(nth(2)), reads(nth(3)),
                                   reads(nth(4)), reads(nth(5)), pixels,
                                   static_cast<cl_int>(axes)});
  arguments.insert(arguments.end(), parameters);
  const std::size_t block = op.tuning().eigenvalue_block;
  macros definitions;
  definitions.type("WORK", elements[0].type).set("BLOCK_PIXELS", block);
  op.run(op.build({&kernels::eigenvalues_cl, &kernels::tensors_cl}, definitions), kernel,
         {divide_up(pixels, block), 128 * block}, arguments);
}

CLESPAN_DECL stencil_program gradients_in(pixel_type work, pixel_type result) {
  return {
      &kernels::gradients_cl, result, work, {&kernels::eigenvalues_cl, &kernels::derivatives_cl}};
}

// Integers lose their minimum, so that any offset leaves the very same numbers. Reals may have
// huge outliers, and lose the level nearest to 0 within their range, which enlarges no pixel.
CLESPAN_DECL term without_offset(const filter_call& call) {
  const array_ref range = call.op.temporary(call.src.type, {2});
  reduction(call.op, finite_values(call.src), statistic::range).into(range);
  return formula(
      call.real_type(),
      is_real(range.type) ? "a - (b[0] > 0 ? b[0] : b[1] < 0 ? b[1] : 0)" : "abs_diff(a, b[0])",
      {call.src, table_term(range)});
}

}  // namespace clespan::detail
