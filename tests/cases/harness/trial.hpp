#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cases/row.hpp"

namespace cases {

/// Odd and unequal extents.
scene small_scene(std::size_t rank);

/// One input as a row gets it: the values that its pixel type holds.
image make_input(const recipe& kind, const format& form, const scene& where);

/// A row with inputs for one scene and pixel type, which a check may change before it runs the row.
struct trial {
  /// `type` is a place in `intensity_types`.
  trial(const description& of, const scene& in, std::size_t type);

  [[nodiscard]] static format format_of(const erased_input& kind, std::size_t rank,
                                        std::size_t type);

  [[nodiscard]] bool covers_scene(std::size_t input) const;
  [[nodiscard]] arguments uploaded() const;
  [[nodiscard]] array run() const { return call(uploaded(), how); }
  [[nodiscard]] image reference() const;
  /// Such as "uint16 (9, 13, 19)".
  [[nodiscard]] std::string title() const;

  const description* row;
  scene where;
  erased_call call;
  arrangement how;
  std::vector<image> inputs;
  std::vector<format> formats;
};

std::string text_of(const point& p);

/// What is wrong with `got`, or nothing. It must be what a pixel of `form` holds after storing a
/// value within `margin` of the expected one.
std::string mismatch(const image& got, const image& expected, double margin,
                     const format& form = {}, bool truncates = false);

/// The greatest finite magnitude.
double magnitude(const image& a);

}  // namespace cases
