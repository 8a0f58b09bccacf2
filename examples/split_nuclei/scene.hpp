#pragma once

#include <clespan/array/device_array.hpp>
#include <clespan/io/options.hpp>

/// Two channels of one image. A flat one has one slice.
struct scene {
  clespan::device_array<float, 3> stain;   ///< Shows the nuclei.
  clespan::device_array<float, 3> signal;  ///< Is measured.
  clespan::image_info info;
};

/// A noisy volume with thick slices: a touching pair of nuclei, a clump of three, two lone ones,
/// and one that touches another on the edge. Their signals are 100, 200 and so on.
scene generate_scene();
