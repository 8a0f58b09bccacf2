#pragma once

// What is thresholded, for whole images and for tiles alike.

#include <clespan/clespan.hpp>

#include "arguments.hpp"
#include "common/gaps.hpp"

/// The blurred image, in which objects are bright and the background is gone if that was asked for.
template <class T>
auto signal_of(const clespan::device_array<T, 3>& image, const arguments& asked, bool has_gaps) {
  auto signal = has_gaps ? blur_around_gaps(image, asked.blur())
                         : clespan::gaussian_blur(image, asked.blur());
  if (asked.dark) signal = -signal;
  if (asked.opening() > 0) signal = clespan::top_hat(signal, asked.opening());
  return signal;
}

/// A threshold that was given as a number, for that signal.
inline double signal_level(const arguments& asked, double given) {
  return asked.dark && asked.opening() == 0 ? -given : given;
}
