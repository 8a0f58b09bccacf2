#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <clespan/base/impl/open_draft.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/impl/stored_box.hpp>

namespace clespan::detail {

/// For formats that are written from their start to their end: boxes go into a draft of bare
/// pixels, from which commit() makes the file.
class drafted_writer : public image_writer {
 public:
  using whole_writer = void (*)(const image_plan&, const volume_ref&);

  drafted_writer(image_plan plan, whole_writer write_whole)
      : plan_(std::move(plan)),
        write_whole_(write_whole),
        ledger_(plan_.path, plan_.extents),
        array_{plan_.extents, facts(plan_.type).bytes},
        draft_(std::make_unique<open_draft>(plan_.path)) {}

  void write(const box& part, const void* pixels) override {
    ledger_.write(part, [&] {
      const size_limit_as_error guard;
      array_.write(draft_->file, part, pixels);
      moments_ += moment_of(part);
    });
  }

  void commit() override {
    ledger_.close();
    const std::unique_ptr<open_draft> draft = std::move(draft_);
    if (moments_ != moment_of(box_over(plan_.extents)))
      plan_.refuse({"boxes overlapped, and some pixels were not given"});
    volume_ref volume;
    volume.type = plan_.type;
    volume.extents = plan_.extents;
    volume.concurrent = true;
    volume.move = [&](const box& part, void* pixels) {
      array_.read(draft->file, part, static_cast<std::byte*>(pixels));
    };
    write_whole_(plan_, volume);
  }

 private:
  /// A sum over a box's pixels of numbers that look random. Boxes that cover the image once add up
  /// to its own, and others all but never do.
  static std::uint64_t moment_of(const box& part) {
    std::uint64_t product = 1;
    for (std::size_t axis = 0; axis < part.origin.size(); ++axis) {
      const auto at = [axis](std::size_t index) {
        return hash_text(text({axis, " ", index, " edge"}));
      };
      product *= at(part.origin[axis] + part.extents[axis]) - at(part.origin[axis]);
    }
    return product;
  }

  image_plan plan_;
  whole_writer write_whole_;
  sink_ledger ledger_;
  std::atomic<std::uint64_t> moments_ = 0;
  stored_array array_;
  std::unique_ptr<open_draft> draft_;
};

}  // namespace clespan::detail
