#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "cases/harness/trial.hpp"
#include "support/support.hpp"

namespace cases {

/// Runs `check` on each selected row that it applies to. A row that throws stops no other.
inline void for_each_row(const std::function<void(const description&)>& check) {
  for (const description* row : selected_rows()) {
    INFO(row->family << "/" << row->name);
    try {
      check(*row);
    } catch (const std::exception& failure) {
      FAIL_CHECK("it threw: " << failure.what());
    }
  }
}

inline void expect_no(const std::string& fault, const std::string& circumstance) {
  if (fault.empty()) {
    SUCCEED();
  } else {
    FAIL_CHECK(circumstance << ": " << fault);
  }
}

inline trial sampled_trial(const description& row) {
  return {row, small_scene(row.rank), row.sampled};
}

/// The row's one type, or under --full all that it takes.
inline std::vector<std::size_t> types_to_try(const description& row) {
  std::vector<std::size_t> types;
  for (std::size_t type = 0; type < row.returning.size(); ++type) {
    if (type == row.sampled || (support::full() && row.returning.at(type) != nullptr)) {
      types.push_back(type);
    }
  }
  return types;
}

/// Compares two results of the library. Within a tolerance, integers may round either way.
inline std::string disagreement(const array& got, const image& pixels, const image& expected,
                                double margin) {
  return mismatch(pixels, expected, margin > 0 && !got.form().is_real() ? margin + 1 : margin);
}

}  // namespace cases
