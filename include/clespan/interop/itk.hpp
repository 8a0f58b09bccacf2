#pragma once

/// \file
/// ITK's `itk::Image` as a host view, and device arrays as an `itk::Image`. Link `ITKCommon`.

#include <itkImage.h>

#include <cstddef>
#include <type_traits>

#include <clespan/array/transfer.hpp>
#include <clespan/io/options.hpp>

namespace clespan {

/// The buffered pixels of an image, as an mdspan that push() and pull() take. ITK's (x, y, z) is
/// (z, y, x) here. It does not keep the pixels alive.
template <class Image>
[[nodiscard]] auto itk_view(Image& image) {
  static_assert(pixel<typename Image::PixelType>,
                "clespan: the pixels of an itk::Image must be single numbers");
  constexpr std::size_t rank = Image::ImageDimension;
  shape<rank> extents;
  for (unsigned axis = 0; axis < rank; ++axis)
    extents[rank - 1 - axis] = image.GetBufferedRegion().GetSize(axis);
  auto* first = image.GetBufferPointer();
  return mdspan<std::remove_pointer_t<decltype(first)>, dextents<std::size_t, rank>>(
      first, extents.extents());
}

/// The type, shape, spacing and placement of the buffered pixels, in millimetres as ITK has them.
template <class T, unsigned Rank>
[[nodiscard]] image_info itk_info(const itk::Image<T, Rank>& image) {
  static_assert(Rank == 2 || Rank == 3, "clespan: an image_info describes 2 or 3 axes");
  image_info info{.type = pixel_type_of<T>, .shape = {1, 1, 1}, .unit = "mm"};
  typename itk::Image<T, Rank>::PointType corner;
  image.TransformIndexToPhysicalPoint(image.GetBufferedRegion().GetIndex(), corner);
  image_placement& placement = info.placement.emplace();
  std::array<double, 3> steps{1, 1, 1};
  for (unsigned axis = 0; axis < Rank; ++axis) {
    info.shape[2 - axis] = image.GetBufferedRegion().GetSize(axis);
    steps.at(2 - axis) = image.GetSpacing()[axis];
    placement.origin.at(2 - axis) = corner[axis];
    for (unsigned along = 0; along < Rank; ++along) {
      placement.directions.at(2 - axis).at(2 - along) = image.GetDirection()(along, axis);
    }
  }
  info.spacing = Rank == 2 ? voxel_spacing(steps).with_unknown(0) : voxel_spacing(steps);
  return info;
}

/// Copies an array or view into a new image, converted to `T` as pull() does if that is given. It
/// gets the spacing and the placement of `like`, whose numbers are not converted to millimetres. A
/// plane that does not lie along x and y keeps only its spacing.
template <class T = void, readable Src>
[[nodiscard]] auto pull_itk(const Src& src, const image_info& like = {}) {
  constexpr auto rank = static_cast<unsigned>(Src::rank());
  static_assert(rank == 2 || rank == 3, "clespan: pull_itk takes 2 or 3 axes");
  using image_type = itk::Image<detail::chosen_or<T, detail::pixel_of<Src>>, rank>;
  image_placement placement = like.placement.value_or(image_placement());
  if (rank == 2 && (placement.directions[1][0] != 0 || placement.directions[2][0] != 0))
    placement = {};
  typename image_type::SizeType size;
  typename image_type::SpacingType spacing;
  typename image_type::PointType origin;
  typename image_type::DirectionType directions;
  for (unsigned axis = 0; axis < rank; ++axis) {
    size[axis] = src.shape()[rank - 1 - axis];
    spacing[axis] = like.spacing[2 - axis];
    origin[axis] = placement.origin.at(2 - axis);
    for (unsigned along = 0; along < rank; ++along) {
      directions(along, axis) = placement.directions.at(2 - axis).at(2 - along);
    }
  }
  typename image_type::Pointer image = image_type::New();
  image->SetRegions(size);
  image->SetSpacing(spacing);
  image->SetOrigin(origin);
  image->SetDirection(directions);
  image->Allocate();
  pull<T>(src, itk_view(*image));
  return image;
}

}  // namespace clespan
