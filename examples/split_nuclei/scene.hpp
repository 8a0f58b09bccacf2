#pragma once

#include <clespan/base/host_array.hpp>
#include <clespan/io/options.hpp>

/// Two channels of one image, as arrays or in tiles. A flat one has one slice.
template <class Image>
struct scene {
  Image stain;   ///< Shows the nuclei.
  Image signal;  ///< Is measured.
};

/// A noisy volume with thick slices: a touching pair of nuclei, a clump of three, two lone ones,
/// and one that touches another on the edge. Their signals are 100, 200 and so on.
scene<clespan::host_array<float, 3>> generate_scene();

clespan::image_info generated_info();
