#include <clespan/ops/label.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(label) {
  ROW("connected_component_labeling", (mask), cle::connected_component_labeling(a, dst...))
      .REFERENCE(components(a, box(a, {1, 1, 1})))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes | up_to_ids)
      .python("ndimage.label(a, np.ones((3, 3, 3)))[0]")
      .timed_against("cle.connected_component_labeling(a)");
}

}  // namespace
}  // namespace cases
