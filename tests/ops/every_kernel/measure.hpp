#pragma once

#include <cstdint>
#include <vector>

#include <clespan/ops/label/index.hpp>

#include "../reference.hpp"

namespace reference {

inline void run_label_index() {
  namespace detail = cle::detail;
  const auto labels = cle::push(std::vector<std::uint32_t>{9, 0, 4'000'000'000, 2, 9, 9});
  const detail::operation op("run_label_index", detail::ref_of(labels));
  const detail::label_index index(op, detail::ref_of(labels));
  CHECK(detail::download<std::uint32_t>(op.line(), index.ids()) ==
        std::vector<std::uint32_t>{0, 2, 9, 4'000'000'000});
  CHECK(detail::download<std::uint32_t>(op.line(), index.ranks()) ==
        std::vector<std::uint32_t>{2, 0, 3, 1, 2, 2});
  CHECK(detail::download<std::uint64_t>(op.line(), index.areas()) ==
        std::vector<std::uint64_t>{0, 1, 3, 1});
}

inline void run_measure() { run_label_index(); }

}  // namespace reference
