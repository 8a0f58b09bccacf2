#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/job.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

/// The tile driver on this process's slab. It stops when another process fails.
tile_job job_on(std::string_view name, const volume_state& volume,
                std::size_t spanned_axis = SIZE_MAX);

/// The passes of one operation through a volume, on all processes of its group.
class volume_passes {
 public:
  /// Takes the source's pixels with their halo. With several devices, calls overlap. It must keep
  /// what it finds only as its last step, and not for a probe.
  using visitor = function_ref<void(const operation&, const array_ref& pixels, const tile_place&)>;

  /// All cores span `spanned_axis`, if there is one.
  volume_passes(std::string_view name, const volume_state& volume, std::size_t passes,
                std::size_t spanned_axis = SIZE_MAX);

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const volume_state& volume() const { return *volume_; }

  /// Corrects the number of passes that progress is measured against.
  void expect(std::size_t passes) { job_.front().expect_passes(passes); }

  void run(visitor visit);

  /// After run(), for some boxes of this process's slab once more. The last comes first.
  void run_over(const std::vector<box>& boxes, visitor visit);

 private:
  [[nodiscard]] auto work_of(const visitor& visit) const {
    return [&](const array_ref& pixels, const tile_place& place) {
      visit(operation(name_, pixels), pixels, place);
      return array_ref{};
    };
  }

  std::string_view name_;
  const volume_state* volume_;
  std::vector<tile_job> job_;  // one, made where a failure reaches all processes
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/passes.ipp>
#endif
