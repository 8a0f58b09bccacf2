#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/missing.hpp>
#include <clespan/ops/features/impl/tensor_field.hpp>
#include <clespan/ops/features/structure_tensor.hpp>

namespace clespan::detail {

CLESPAN_DECL void declare_structure(const filter_call& call, axis_values sigma,
                                    const filter_options& options) {
  std::vector<double> radii = blur_radii(call.op, sigma, options);
  for (double& radius : radii) radius += 1;
  call.user->reaches(radii, options.border);
  refuse_skip_nan(call.op, call.src, options);
}

/// The structure tensor before the blur.
CLESPAN_DECL tensor_field gradient_products(const filter_call& call,
                                            const filter_options& options) {
  tensor_field field(call);
  stencil(call.op, call.src, gradients_in(call.real_type(), call.real_type()), options)
      .run("gradient_products", field.nth(0), 64,
           {neighbors_in(call, connectivity::box), writes(field.nth(1)), writes(field.nth(2)),
            writes(field.nth(3)), writes(field.nth(4)), writes(field.nth(5))});
  return field;
}

/// Fills one plain buffer, or one for each axis of the call's input.
CLESPAN_DECL void describe_structure(const filter_call& call, structure_measure kind,
                                     axis_values sigma, const filter_options& options,
                                     std::span<const array_ref> out) {
  tensor_field field = gradient_products(call, options);
  array_ref spare = call.op.temporary(call.real_type(), call.src.extents);
  for (array_ref& element : field.elements) {
    blur(call.op, element, spare, call.kept(sigma),
         {.border = options.border, .truncate = options.truncate});
    std::swap(element, spare);
  }
  field.measure(call.op, "describe_structure",
                {static_cast<cl_int>(kind), writes(out.front()), writes(out[out.size() / 2]),
                 writes(out.back())});
}

/// Of one output for each of `places`, in that order; the others become 0.
CLESPAN_DECL void write_some_outputs(const filter_call& call, std::span<array_ref> outputs,
                                     const dims& places,
                                     function_ref<void(std::span<const array_ref>)> fill) {
  write_outputs(call, outputs, outputs.size(), call.real_type(),
                [&](std::span<const array_ref> all) {
                  std::vector<array_ref> some;
                  for (std::size_t place = 0; place < all.size(); ++place) {
                    if (std::find(places.begin(), places.end(), place) != places.end()) {
                      some.push_back(all[place]);
                    } else {
                      store(call.op, 0, all[place]);
                    }
                  }
                  fill(some);
                });
}

CLESPAN_DECL void structure_tensor(const filter_call& call, std::span<array_ref> outputs,
                                   axis_values sigma, const filter_options& options) {
  declare_structure(call, sigma, options);
  dims places;
  for (const std::size_t row : call.kept_axes()) {
    for (const std::size_t column : call.kept_axes()) {
      if (row <= column) places.push_back(tensor_field::place_of(row, column, sigma.size()));
    }
  }
  write_some_outputs(call, outputs, places, [&](std::span<const array_ref> out) {
    const tensor_field field = gradient_products(call, options);
    for (std::size_t k = 0; k < out.size(); ++k)
      blur(call.op, field.elements[k], out[k], call.kept(sigma),
           {.border = options.border, .truncate = options.truncate});
  });
}

CLESPAN_DECL void structure_vector(const filter_call& call, std::span<array_ref> outputs,
                                   structure_measure kind, axis_values sigma,
                                   const filter_options& options) {
  declare_structure(call, sigma, options);
  const auto fill = [&](std::span<const array_ref> out) {
    describe_structure(call, kind, sigma, options, out);
  };
  if (kind == structure_measure::direction) {
    write_some_outputs(call, outputs, call.kept_axes(), fill);
  } else {
    write_outputs(call, outputs, call.src.extents.size(), call.real_type(), fill);
  }
}

CLESPAN_DECL void structure_number(const filter_call& call, structure_measure kind,
                                   axis_values sigma, const filter_options& options) {
  declare_structure(call, sigma, options);
  if (kind == structure_measure::orientation && call.src.extents.size() == 3) {
    fail<argument_error>({call.op.name(),
                          ": src has 3 axes longer than 1, but an angle needs a "
                          "plane; a volume has structure_tensor_direction"});
  }
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    describe_structure(call, kind, sigma, options, {&out, 1});
  });
}

}  // namespace clespan::detail
