#pragma once

#include <cstdint>

#include <clespan/ops/neighbors/impl/lists.hpp>

namespace clespan::detail {

list_program matrix_program(const operation& op, pixel_type type);

/// The plain `buffer` itself if it is of `type`, and else a converted copy.
array_ref converted_buffer(const operation& op, const array_ref& buffer, pixel_type type);

/// Which entries of a matrix count, besides that they are positive.
struct marks {
  bool with_background = false;  // row and column 0
  bool with_diagonal = false;
};

/// Lists of the marked rows of each column of a plain `matrix`, which must outlive the result.
list_maker marked_rows(const operation& op, const array_ref& matrix, marks counted);

/// Whether a plain `matrix` holds the distances within one list of points, so that its diagonal is
/// from each to itself. Two lists can have one length. Waits for the device if it is square.
bool is_within_one_list(const operation& op, const array_ref& matrix);

/// The shape of a dense matrix. Throws out_of_memory, with the bytes needed, if it cannot exist.
dims matrix_extents(const operation& op, std::uint64_t rows, std::uint64_t columns,
                    pixel_type type);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/dense.ipp>
#endif
