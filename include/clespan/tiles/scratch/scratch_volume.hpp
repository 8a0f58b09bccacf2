#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include <clespan/tiles/scratch/bricks.hpp>

namespace clespan::detail {

/// A volume of up to three axes in scratch files, which devices write and read box by box. A later
/// box takes the place of what it overlaps. Several threads may use it at once.
class scratch_volume {
 public:
  /// All members call this. Each pixel may be in the files `copies` times.
  scratch_volume(std::string_view name, pixel_type type, const dims& extents,
                 const tile_options& options, std::shared_ptr<const team> members,
                 std::size_t copies);

  [[nodiscard]] pixel_type type() const { return type_; }
  [[nodiscard]] const dims& extents() const { return extents_; }

  /// Takes a plain buffer. Other members see it after publish(), and must not write there too.
  void write(const operation& op, const box& part, const array_ref& pixels);

  /// Leaves those pixels of a plain buffer alone that were never written.
  void read_into(const operation& op, const box& part, const array_ref& pixels) const;

  [[nodiscard]] array_ref read(const operation& op, const box& part) const;

  /// All members call this, while none reads or writes. The room of replaced boxes is then free.
  void publish();

 private:
  /// What is left of a packed box.
  struct visible_part {
    box place;
    std::shared_ptr<const packed_box> packed;
  };
  using part_index = std::multimap<std::size_t, visible_part>;  // by their origin on `axis_`

  [[nodiscard]] std::vector<part_index::const_iterator> touching(const box& place) const;

  void show(const std::shared_ptr<const packed_box>& packed);

  pixel_type type_;
  dims extents_;
  std::shared_ptr<const team> members_;
  scratch_files files_;
  std::size_t axis_ = 0;

  mutable std::mutex mutex_;
  part_index parts_;
  std::size_t longest_ = 0;  // of those, along `axis_`
  std::vector<std::shared_ptr<const packed_box>> own_;
  std::size_t published_ = 0;  // of those
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/scratch/impl/scratch_volume.ipp>
#endif
