#pragma once

#include <cstdint>

#include <clespan/engines/border.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/label.hpp>

namespace clespan::detail {

/// A number of steps that stands for "until nothing changes".
inline constexpr cl_uint every_step = UINT32_MAX;

/// The `states` of advance_front(). A pixel that is neither is a wall.
term pixel_states(const term& reached, const term& open);

/// Octagonal growth within `labels`, a plain uint32 buffer with pixels. In each step, an open pixel
/// beside reached ones takes the largest of their values, and is reached from then on. Steps
/// alternate between the two connectivities, from `first` on. After one pass over `states`, the
/// work follows the pixels that change. It borrows 28 bytes for every 32 pixels of a row.
/// Returns whether it saw the front end before the steps did.
bool advance_front(const operation& op, const array_ref& labels, const term& states,
                   connectivity first, cl_uint steps);

/// Grows the labels into the background.
void grow_labels(const operation& op, const array_ref& labels, cl_uint steps);

/// Grows `labels`, which are 0 outside `mask`, as far as it allows. `seeds` is not 0 where they
/// are, and may be cheaper to read.
void grow_within(const operation& op, const array_ref& seeds, const array_ref& mask,
                 const array_ref& labels);

/// Fills each connected part of `mask` that holds just one label with it, as growth would.
void fill_uncontested(const operation& op, const array_ref& mask, const array_ref& labels);

/// Grows the background into the labels.
void shrink_labels(const operation& op, const array_ref& labels, cl_uint steps);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/front.ipp>
#endif
