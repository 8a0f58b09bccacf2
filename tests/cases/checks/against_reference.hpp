#pragma once

#include <string>

#include "cases/harness/trial.hpp"

namespace cases {

/// How a result differs from the row's reference, or nothing.
inline std::string against_reference(const trial& attempt, const array& result) {
  image expected = attempt.reference();
  // Numbers on the host have no shape.
  if (result.form().rank == 0 && result.extents()[0] * result.extents()[1] == 1) {
    expected = image(expected.pixels);
  }
  if (expected.size() == 0) return "the reference is empty";
  return mismatch(result.pulled(), expected, attempt.row->tolerance * magnitude(expected),
                  result.form(), attempt.row->truncates);
}

}  // namespace cases
