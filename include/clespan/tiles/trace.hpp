#pragma once

#include <string_view>

#include <clespan/base/error.hpp>
#include <clespan/base/function_ref.hpp>
#include <clespan/base/halo.hpp>
#include <clespan/tiles/grid.hpp>

namespace clespan::detail {

/// A tile has to be done again with more halo. Users see this only where tiles cannot change.
class CLESPAN_SHARED halo_too_narrow : public argument_error {
 public:
  halo_too_narrow(std::string_view name, const tile_place& place, dims wanted);

  dims needed;
};

/// How a user's callable is followed.
struct trace_rules {
  std::string_view name;
  halo least{};         // the user's halo for this callable
  halo unseen{};        // what is added for steps that cannot be followed
  bool visits = false;  // it works by tile, and has effects that must not be repeated
};

/// Returns what `work` makes of `pixels`, and adds how far it read to `reached`.
///
/// Throws halo_too_narrow if that is more than the tile has, and argument_error if no halo can make
/// the result right, or none can be worked out. Both come out even if `work` catches everything.
array_ref traced(const trace_rules& rules, const array_ref& pixels, const tile_place& place,
                 dims& reached, function_ref<array_ref()> work);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/trace.ipp>
#endif
