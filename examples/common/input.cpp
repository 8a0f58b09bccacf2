#include "input.hpp"

#include <iostream>

namespace cle = clespan;

cle::image_info read_info(const image_arguments& asked) {
  return cle::read_image_info(asked.image, asked.part(asked.channel.value_or(0)));
}

image_signal chosen_signal(const image_arguments& asked, const cle::image_info& info) {
  return asked.channel || info.rgb ? asked.channel : 0;
}

std::string name_of(image_signal signal) {
  return signal ? "channel " + std::to_string(*signal) : "brightness";
}

bool has_physical_sizes(const cle::image_info& info) {
  const cle::voxel_spacing& steps = info.spacing;
  return (steps.is_known(0) || info.shape[0] == 1) && steps.is_known(1) && steps.is_known(2);
}

void print_spacing(const cle::image_info& info) {
  const cle::voxel_spacing& steps = info.spacing;
  if (!steps.is_known(0) && !steps.is_known(1) && !steps.is_known(2)) return;
  const bool is_flat = info.shape[0] == 1;
  std::cout << (is_flat ? "spacing (y, x): " : "spacing (z, y, x): ");
  for (std::size_t axis = is_flat ? 1 : 0; axis < 3; ++axis) {
    steps.is_known(axis) ? std::cout << steps[axis] : std::cout << '?';
    std::cout << (axis < 2 ? ", " : " ");
  }
  std::cout << (info.unit.empty() ? "pixels" : info.unit) << '\n';
  if (!has_physical_sizes(info)) std::cout << "  (a step is not known, so sizes are in pixels)\n";
}
