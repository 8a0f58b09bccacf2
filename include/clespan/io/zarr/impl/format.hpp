#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/zarr/impl/chunk_writer.hpp>
#include <clespan/io/zarr/impl/store.hpp>

namespace clespan::detail {

/// An OME-Zarr image in a draft folder that the first process owns, and all write into.
class zarr_writer : public image_writer {
 public:
  explicit zarr_writer(image_plan plan)
      : plan_(std::move(plan)), ledger_(plan_.path, plan_.extents) {
    members().together([&] {
      target_ = std::make_unique<zarr_target>(plan_);
      layout_ = std::make_unique<zarr_layout>(plan_, target_->image);
      if (members().rank == 0) draft_ = std::make_unique<draft_folder>(plan_, *target_);
    });
    folder_ =
        members().gather(draft_ ? std::filesystem::absolute(draft_->path()).string() : "", true)[0];
    members().together([&] {
      std::error_code absent;
      if (!std::filesystem::is_directory(folder_, absent)) {
        plan_.refuse(
            {"process ", members().rank, " does not see the folder that the first one made"});
      }
    });
    layout_->place_in(folder_ / "new");
    full_size_ = writer_of(0);
  }

  void write(const box& part, const void* pixels) override {
    ledger_.write(part, [&] {
      const size_limit_as_error guard;
      const std::size_t bytes = facts(plan_.type).bytes;
      const axis_order order(plan_, layout_->axes);
      const box given = order.to_file(part);
      const dims steps = order.to_file(dense_steps(part.extents, bytes), 0);
      add(given, [&](const box& piece, const strided_pixels& into) {
        copy_strided(static_cast<const std::byte*>(pixels) + offset_within(given, piece, steps),
                     steps, into, piece.extents, bytes);
      });
    });
  }

  void write_all(const volume_ref& volume) {
    ledger_.write(box_over(plan_.extents), [&] {
      const size_limit_as_error guard;
      ordered_pixels pixels(plan_, volume, layout_->axes);
      add(box_over(pixels.extents()),
          [&](const box& piece, const strided_pixels& into) { pixels.copy(piece, into); });
    });
  }

  [[nodiscard]] dims block() const override {
    dims chunk(plan_.axes.size(), 1);
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
      if (const std::size_t own = layout_->axes.find(plan_.axes[axis]); own != std::string::npos)
        chunk[axis] = layout_->levels[0].array.chunk[own];
    }
    return chunk;
  }

  void commit() override {
    const dims written = gather_values(members(), dims{ledger_.written()});
    members().together(
        [&] { ledger_.close(std::accumulate(written.begin(), written.end(), std::size_t{0})); });
    const size_limit_as_error guard;
    const std::unique_ptr<draft_folder> draft = std::move(draft_);
    full_size_->finish();
    const bool by_mode = full_size_->census().finds_labels(plan_.type, members()) || target_->image;
    for (std::size_t level = 1; level < layout_->levels.size(); ++level) {
      members().together([&] { make_folder(level - 1); });
      write_smaller(level, by_mode);
    }
    members().together([&] {
      if (!draft) return;
      make_folder(layout_->levels.size() - 1);
      layout_->write_metadata(folder_ / "new", target_->name.substr(0, target_->name.find('.')),
                              by_mode);
      draft->commit(folder_ / "new", *target_);
    });
  }

 private:
  [[nodiscard]] const team& members() const { return *plan_.members; }

  [[nodiscard]] std::unique_ptr<zarr_chunk_writer> writer_of(std::size_t level) const {
    return std::make_unique<zarr_chunk_writer>(plan_, layout_->levels[level].array,
                                               folder_ / text({"waiting-", level}));
  }

  /// A blank level has no chunk that would make it.
  void make_folder(std::size_t level) const {
    std::error_code problem;
    std::filesystem::create_directories(layout_->levels[level].array.folder, problem);
    if (problem) fail_file("write", plan_.path, problem.value());
  }

  void add(const box& part, zarr_chunk_writer::filler fill) {
    full_size_->for_each_chunk_of(part, [&](const box& piece) { full_size_->add(piece, fill); });
  }

  /// The values along z, y and x.
  [[nodiscard]] dims spatial(dims values, std::size_t of_absent_z) const {
    const bool has_z = layout_->axes.find('Z') != std::string::npos;
    values.erase(values.begin(), values.end() - (has_z ? 3 : 2));
    if (!has_z) values.insert(values.begin(), of_absent_z);
    return values;
  }

  [[nodiscard]] zarr_reader reader_of(const zarr_array& array, const dims& origin) const {
    stored_axes axes;
    image_read_options part;
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
      const char name = layout_->axes[axis];
      axes.push_back({name, array.extents[axis]});
      if (name == 'T') part.time = origin[axis];
      if (name == 'C' || name == 'S') part.channel = origin[axis];
    }
    return {plan_.path, array, axes, {}, part};
  }

  /// Each chunk is made from the level before, one chunk of that at a time.
  void write_smaller(std::size_t level, bool by_mode) const {
    const zarr_array& larger = layout_->levels[level - 1].array;
    const dims factor = spatial(layout_->levels[level].factor, 1);
    const std::size_t bytes = facts(plan_.type).bytes;
    spares<work_buffer> buffers;
    const auto fill = [&](const box& chunk, const strided_pixels& into) {
      zarr_reader source = reader_of(larger, chunk.origin);
      const box whole{spatial(chunk.origin, 0), spatial(chunk.extents, 1)};
      const strided_pixels all{into.first, spatial(into.steps, 0)};
      const piece_grid pieces(whole, divided_up(spatial(larger.chunk, 1), factor), 0);
      for (std::size_t index = 0; index < pieces.count(); ++index) {
        box covered = pieces[index];
        for (std::size_t axis = 0; axis < 3; ++axis) {
          covered.origin[axis] *= factor[axis];
          covered.extents[axis] *= factor[axis];
        }
        covered = overlap_of(covered, box_over(dims_of(source.info.shape)));
        buffers.lend([&](work_buffer& buffer) {
          std::byte* pixels = buffer.room_for(covered.size() * bytes);
          const dims steps = dense_steps(covered.extents, bytes);
          source.read(covered, {pixels, steps[0], steps[1]});
          shrink(plan_.type, by_mode, pixels, covered.extents, factor,
                 {all.at(whole, pieces[index]).first, all.steps[0], all.steps[1]});
        });
      }
    };
    const std::unique_ptr<zarr_chunk_writer> writer = writer_of(level);
    members().together([&] {
      writer->for_each_chunk_of(box_over(layout_->levels[level].array.extents),
                                [&](const box& chunk) {
                                  if (writer->file_number(chunk) % members().size == members().rank)
                                    writer->add(chunk, fill);
                                });
    });
    writer->finish();
  }

  image_plan plan_;
  sink_ledger ledger_;
  std::unique_ptr<zarr_target> target_;
  std::unique_ptr<zarr_layout> layout_;
  std::unique_ptr<draft_folder> draft_;
  std::filesystem::path folder_;
  std::unique_ptr<zarr_chunk_writer> full_size_;
};

inline void check_zarr(const image_plan& plan) {
  const zarr_target target(plan);
  [[maybe_unused]] const zarr_layout layout(plan, target.image);
  [[maybe_unused]] const draft_folder trial(plan, target);
}

inline void write_zarr(const image_plan& plan, const volume_ref& volume) {
  zarr_writer writer(plan);
  writer.write_all(volume);
  writer.commit();
}

inline std::unique_ptr<image_writer> start_zarr(const image_plan& plan) {
  return std::make_unique<zarr_writer>(plan);
}

}  // namespace clespan::detail
