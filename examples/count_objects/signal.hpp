#pragma once

// What is thresholded and measured, for whole images and for tiles alike.

#include <clespan/clespan.hpp>

#include "arguments.hpp"
#include "common/gaps.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"
#include "common/properties.hpp"

/// The blurred image, in which objects are bright and the background is gone if that was asked for.
template <class T>
auto signal_of(const clespan::device_array<T, 3>& image, const arguments& asked, bool has_gaps) {
  auto signal = has_gaps ? blur_around_gaps(image, asked.blur())
                         : clespan::gaussian_blur(image, asked.blur());
  if (asked.dark) signal = -signal;
  if (asked.opening() > 0) signal = clespan::top_hat(signal, asked.opening());
  return signal;
}

/// Adds the columns of `--properties`.
template <class Labels, class Image>
void add_properties(clespan::table& rows, const Labels& labels, const Image& pixels,
                    const arguments& asked, const clespan::image_info& image) {
  if (asked.properties.empty()) return;
  const clespan::voxel_spacing units =
      has_physical_sizes(image) ? measuring_spacing(image) : clespan::voxel_spacing();
  add_new_columns(rows,
                  clespan::measure_objects(labels, pixels, asked.properties, {.spacing = units}));
}

/// A threshold that was given as a number, for that signal.
inline double signal_level(const arguments& asked, double given) {
  return asked.dark && asked.opening() == 0 ? -given : given;
}
