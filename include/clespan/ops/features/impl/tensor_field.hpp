#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/features.hpp>

namespace clespan::detail {

/// A symmetric matrix for each pixel of a filter's input, which has pixels.
struct tensor_field {
  /// Makes room for the elements, as plain buffers of the call's real type.
  explicit tensor_field(const filter_call& call);

  /// Where an element lies in the upper triangle over so many axes, counted row by row.
  static constexpr std::size_t place_of(std::size_t row, std::size_t column, std::size_t axes) {
    return (row * ((2 * axes) - row - 1) / 2) + column;
  }

  /// Axes are in the order of the shape, and `row` is at most `column`.
  [[nodiscard]] const array_ref& at(std::size_t row, std::size_t column) const {
    return elements[place_of(row, column, axes)];
  }

  /// For a kernel that names six elements, whether there are so many or not.
  [[nodiscard]] const array_ref& nth(std::size_t place) const {
    return elements[place < elements.size() ? place : 0];
  }

  /// Runs a kernel of tensors.cl, with the arguments that follow TENSOR_PARAMETERS.
  void measure(const operation& op, std::string_view kernel,
               std::initializer_list<argument> parameters) const;

  std::size_t axes;
  std::vector<array_ref> elements;
};

/// The program of gradients.cl.
stencil_program gradients_in(pixel_type work, pixel_type result);

/// The call's input as real numbers, less a level that spares derivatives the rounding errors of a
/// large offset. A flat image becomes exactly 0.
term without_offset(const filter_call& call);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/features/impl/tensor_field.ipp>
#endif
