#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <clespan/array/reach.hpp>
#include <clespan/array/storage.hpp>
#include <clespan/base/error.hpp>
#include <clespan/base/function_ref.hpp>
#include <clespan/base/halo.hpp>
#include <clespan/tiles/contents.hpp>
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

/// Follows one call of a user's callable, to find how far around a pixel it reads.
class tile_trace final : public reach_observer {
 public:
  tile_trace(const trace_rules& rules, const array_ref& pixels, const tile_place& place,
             dims reached);

  CLESPAN_DECL void created(const array_ref& array) override;
  CLESPAN_DECL void stepped(std::string_view name, std::span<const array_ref> inputs,
                            std::span<const array_ref> outputs, const reach& declared) override;
  [[nodiscard]] CLESPAN_DECL dims unsure_pixels(bool at_start) const override;
  void returned(const array_ref& result);

  /// The halo that all steps so far need. Throws as traced() does.
  dims verdict();

 private:
  /// The past of an array that does not come from the tile. It counts only if the array is then
  /// combined with the tile pixel by pixel, as a flat field is and a kernel is not.
  struct history {
    std::size_t size = 0;
    std::size_t radius = 0;
    reach worst{reach_kind::local};
    std::string name;
    dims carried;  // the reach of the tile's pixels that it may have got through the host
  };

  /// The tile data among a step's arrays.
  struct operands {
    const array_ref* anchor = nullptr;  // the first
    std::optional<tile_spot> spot;      // of the anchor
    dims reach;
    bool aligned = true;
    bool is_patchy = false;
  };

  [[nodiscard]] std::size_t rank() const { return tile_.extents.size(); }
  [[nodiscard]] bool is_by_tile() const { return rules_->visits || by_tile_depth > 0; }
  [[nodiscard]] bool has_free_views() const { return rules_->visits || was_by_tile; }
  [[nodiscard]] bool is_shared(const array_ref& array) const;

  void note_push(const array_ref& array);
  [[nodiscard]] operands gather(std::span<const array_ref> inputs,
                                std::span<const array_ref> outputs) const;
  void note_unrelated(std::string_view name, std::span<const array_ref> inputs,
                      std::span<const array_ref> outputs, const reach& declared);
  void blend_in(const array_ref& input, operands& step, bool may_broadcast);
  void judge(std::string_view name, const reach& declared, const operands& step);
  void extend(std::string_view name, const dims& radii, operands& step);
  void write(std::string_view name, const array_ref& output, reach_kind kind, const operands& step);
  void refuse(std::string_view name, const reach& declared);
  void lose_sight(std::string_view name, std::string_view why, bool is_excused);
  void note_shift(std::string_view name);
  void note_gaps(std::string_view name);

  const trace_rules* rules_;
  const tile_place* place_;
  box tile_;
  box core_;
  tile_contents contents_;
  by_storage<history> histories_;
  std::set<std::weak_ptr<storage>, std::owner_less<>> handed_out_;
  std::shared_ptr<thread_watch> watch_ = std::make_shared<thread_watch>();
  dims before_;    // what earlier callables of a chain have read
  dims greatest_;  // of all steps
  dims escaped_;   // of what has left the library, and may come back
  bool has_unseen_ = false;
  std::string refusal_;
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
