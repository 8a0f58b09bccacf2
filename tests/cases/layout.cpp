#include <clespan/ops/layout.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(layout) {
  ROW_3D("transpose_xz", (intensity), cle::transpose_xz(a, dst...))
      .REFERENCE(transposed(a, {2, 1, 0}))
      .selects()
      .whole_image()
      .python("cle.transpose_xz(a)");
}

}  // namespace
}  // namespace cases
