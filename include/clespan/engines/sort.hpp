#pragma once

#include <cstddef>
#include <vector>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// The raster indices, as int64 and in order, at which `chosen` is not 0. It waits for their count,
/// and throws shape_error if that does not fit 32 bits.
array_ref places_where(const operation& op, const term& chosen);

/// The pixels of a plain buffer at raster indices.
inline term pixels_at(const array_ref& src, const term& places) {
  return formula(src.type, "a[b]", {table_term(src), places});
}

/// Unsigned numbers of the size of the pixels, in their order, as pixel_keys.hpp has them.
term sort_keys(const term& pixels);
term pixels_of_keys(const term& keys, pixel_type type);

/// Replaces a vector of unsigned `keys` by one that is in the order of their low `bits`, and
/// `loads`, unless that is null, by one in the same order. Equal keys keep their order.
void sort_by_keys(const operation& op, array_ref& keys, array_ref* loads, std::size_t bits);

/// Entries that belong to objects, with those of each object together.
struct object_lists {
  array_ref entries;
  array_ref starts;  ///< As uint32, of the objects of rank 1 to n, and then the count of all.
};

/// `ranks` has that of each entry, and each from 1 to `objects` occurs. Entries keep their order.
object_lists grouped_by_rank(const operation& op, array_ref entries, array_ref ranks,
                             std::size_t objects);

/// Any pixels as numbers on the host.
std::vector<double> download_numbers(const operation& op, const term& values);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/sort.ipp>
#endif
