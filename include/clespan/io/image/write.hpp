#pragma once

/// @file
/// Writing images in the format that their name asks for, whole or box by box.

#include <cstddef>
#include <filesystem>
#include <memory>

#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/impl/config.hpp>
#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/options.hpp>
#include <clespan/tiles/whole/process_group.hpp>

namespace clespan {
namespace detail {

void check_planned(const image_plan& plan);

/// Whether several processes can write such an image at once.
bool is_shared_format(const std::filesystem::path& path);

void write_planned(const image_plan& plan, const volume_ref& pixels);

std::unique_ptr<image_writer> start_planned(const image_plan& plan);

}  // namespace detail

/// Throws what write_image() would for such an image, short of a full disk or a value that the
/// format cannot hold. It changes nothing, and lets a program fail before it computes.
template <pixel T, std::size_t Rank>
void require_writable_image(const std::filesystem::path& path, const shape<Rank>& extents,
                            const image_write_options& options = {}) {
  detail::check_planned({path, pixel_type_of<T>, detail::dims_of(extents), options});
}

/// Writes a host array, any mdspan, or a device array, view or expression, in its own pixel type.
/// The name's ending chooses the format: `.tif`, `.tiff`, `.zarr`, `.nii`, `.nii.gz`, `.nrrd`,
/// `.mha`, `.mrc` or `.png`. Other axes than (z, y, x) are named by `options.axes`.
///
/// Throws io_error, shape_error if the format cannot hold the shape, or argument_error for options
/// or a pixel type that it cannot take. An old file or store then stays as it was.
template <class Pixels>
  requires host_data<Pixels> || readable<Pixels>
void write_image(const std::filesystem::path& path, const Pixels& pixels,
                 const image_write_options& options = {}) {
  static_assert(detail::volume_rank<Pixels> >= 2 && detail::volume_rank<Pixels> <= 6,
                "clespan: an image has 2 to 6 axes");
  const detail::volume_ref volume = detail::volume_to_write(pixels);
  detail::write_planned({path, volume.type, volume.extents, options}, volume);
}

/// An image that is written box by box, in any order: a region_sink. commit() leaves what
/// write_image() would. Until then an old file stays as it was, and the destructor removes what was
/// written. Errors are as in write_image(). Several threads may write at once.
template <pixel T, std::size_t Rank = 3>
class image_sink {
  static_assert(Rank >= 2 && Rank <= 6, "clespan: an image has 2 to 6 axes");

 public:
  using value_type = T;  ///< The image's pixel type.

  /// Starts a draft beside `path`.
  image_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
             const image_write_options& options = {})
      : image_sink(detail::start_planned, path, extents, options) {}

  /// For a `group`, all of whose processes make it, and pass it to pull(). In a Zarr store each
  /// then writes its own chunks; any other file is written by the first process.
  image_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
             const image_write_options& options, const process_group& group)
      : shape_(extents), is_shared_(group.size() > 1 && detail::is_shared_format(path)) {
    detail::image_plan plan(path, pixel_type_of<T>, detail::dims_of(extents), options);
    const auto& members = detail::access::state(group);
    if (is_shared_) {
      plan.members = members;
      file_ = detail::start_planned(plan);
    } else {
      members->together([&] {
        if (group.rank() == 0) file_ = detail::start_planned(plan);
      });
    }
  }

  /// Whether each process of the group writes its own boxes, and all of them call commit().
  [[nodiscard]] bool is_shared() const noexcept { return is_shared_; }

  /// As it was given.
  [[nodiscard]] clespan::shape<Rank> shape() const { return shape_; }

  /// Boxes that are made of such blocks are written fastest.
  [[nodiscard]] clespan::shape<Rank> block_shape() const {
    const detail::dims block = file_ ? file_->block() : detail::dims();
    return detail::shape_from<Rank>(block.empty() ? detail::dims(Rank, 1) : block);
  }

  /// Stores the box at `origin`. Throws shape_error if that reaches outside.
  void write(const position<Rank>& origin, const region_view<const T, Rank>& pixels) {
    writer().write(detail::box_at(origin, pixels), pixels.data_handle());
  }

  /// Gives the image its name. Throws io_error if too few pixels were written, or a write failed.
  void commit() { writer().commit(); }

 protected:
  /// In the format that `start` writes, whatever the name.
  image_sink(std::unique_ptr<detail::image_writer> (*start)(const detail::image_plan&),
             const std::filesystem::path& path, const clespan::shape<Rank>& extents,
             const image_write_options& options)
      : shape_(extents),
        file_(start({path, pixel_type_of<T>, detail::dims_of(extents), options})) {}

 private:
  [[nodiscard]] detail::image_writer& writer() const {
    if (!file_)
      detail::fail<argument_error>({"image_sink: only the first process writes this format"});
    return *file_;
  }

  clespan::shape<Rank> shape_;
  bool is_shared_ = false;
  std::unique_ptr<detail::image_writer> file_;
};

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/image/impl/write.ipp>
#endif
