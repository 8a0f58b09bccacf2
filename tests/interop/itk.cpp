#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <clespan/core.hpp>
#include <clespan/interop/itk.hpp>

#include "support/support.hpp"

TEST_CASE("an itk::Image goes to the device and back, and stays in its place") {
  using scan_type = itk::Image<std::int16_t, 3>;
  const scan_type::Pointer scan = scan_type::New();
  const scan_type::IndexType start{{2, -3, 4}};
  scan->SetRegions(scan_type::RegionType(start, {{7, 5, 3}}));
  scan->SetSpacing(std::array{0.5, 0.75, 2.5}.data());
  scan->SetOrigin(std::array{10.0, 20.0, -30.0}.data());
  scan_type::DirectionType turned;
  turned(1, 0) = turned(2, 1) = 1;
  turned(0, 2) = -1;
  scan->SetDirection(turned);
  scan->Allocate(true);
  scan->SetPixel({{8, -2, 6}}, -1000);

  const cle::image_info info = cle::itk_info(*scan);
  auto volume = cle::push(cle::itk_view(*scan));  // (z, y, x)
  const auto result = cle::pull_itk<float>(volume, info);

  CHECK(info.shape == cle::shape{3, 5, 7});
  CHECK(info.spacing == cle::voxel_spacing{2.5, 0.75, 0.5});
  CHECK(cle::pull(volume)(2, 1, 6) == -1000);
  CHECK(result->GetPixel({{6, 1, 2}}) == -1000);
  scan_type::PointType before;
  scan_type::PointType after;
  scan->TransformIndexToPhysicalPoint({{8, -2, 6}}, before);
  result->TransformIndexToPhysicalPoint({{6, 1, 2}}, after);
  CHECK_THAT(before.EuclideanDistanceTo(after), Catch::Matchers::WithinAbs(0, 1e-12));

  const auto plane = cle::pull_itk(volume.slice(0, 2), info);
  CHECK(plane->GetPixel({{6, 1}}) == -1000);
  const cle::image_info flat = cle::itk_info(*plane);
  CHECK(flat.shape == cle::shape{1, 5, 7});
  CHECK(flat.plane_spacing() == cle::voxel_spacing{0.75, 0.5});
  CHECK_FALSE(flat.spacing.is_known(0));
}
