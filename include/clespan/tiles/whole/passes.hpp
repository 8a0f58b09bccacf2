#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/job.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

/// The tile driver on this process's slab. It stops when another process fails.
tile_job job_on(std::string_view name, const volume_state& volume);

/// Cuts a box across its longest axis. It keeps the first half, and the second is returned.
box halve(box& part);

/// Calls `work` on a tile, and if memory runs out, on each half of its core in the same way.
void in_halves(tile_place place, function_ref<void(const tile_place&)> work);

/// The passes of one operation through a volume, on all processes of its group.
class volume_passes {
 public:
  /// Takes the source's pixels with their halo. With several devices, calls overlap. It must keep
  /// what it finds only as its last step, and not for a probe.
  using visitor = function_ref<void(const operation&, const array_ref& pixels, const tile_place&)>;

  volume_passes(std::string_view name, const volume_state& volume, std::size_t passes);

  [[nodiscard]] const volume_state& volume() const { return *volume_; }

  /// Corrects the number of passes that progress is measured against.
  void expect(std::size_t passes) { job_.front().expect_passes(passes); }

  void run(visitor visit);

 private:
  std::string_view name_;
  const volume_state* volume_;
  std::vector<tile_job> job_;  // one, made where a failure reaches all processes
};

/// A box with axes of extent 1 put in front, to make three.
box in_three_axes(const box& part);

/// The pixels of `part`, in an array that holds those of `whole`.
array_ref part_of(const array_ref& pixels, const box& whole, const box& part);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/passes.ipp>
#endif
