#pragma once

// References for labels that grow and shrink: one pass over the whole image for each step.

#include <algorithm>
#include <cstddef>
#include <limits>

#include "neighborhood.hpp"

namespace cases {

inline constexpr int until_full = std::numeric_limits<int>::max();

inline offsets touching(const image& a, bool diagonal) {
  return diagonal ? box(a, {1, 1, 1}) : ball(a, {1, 1, 1});
}

inline image within(const image& a, const image& inside) {
  return each_pixel(a, inside, [](double value, double flag) { return flag != 0 ? value : 0; });
}

inline image grown(image now, int steps, const image& room) {
  for (int step = 0, idle = 0; step < steps && idle < 2; ++step) {
    const image offers = within(filtered(now, touching(now, step % 2 == 0), greatest), room);
    const image next =
        each_pixel(now, offers, [](double own, double offer) { return own != 0 ? own : offer; });
    idle = next.pixels == now.pixels ? idle + 1 : 0;
    now = next;
  }
  return now;
}
inline image grown(const image& a, int steps) { return grown(a, steps, image(a.extents, 1.0)); }

/// One layer off each object, or with `connected` off their union.
inline image peeled(const image& a, bool diagonal, bool connected) {
  return within(a, filtered(a, touching(a, diagonal), [&](const numbers& seen) {
                  return connected ? least(seen) != 0 : least(seen) == greatest(seen);
                }));
}

inline image eroded(image now, int steps, bool connected) {
  for (int step = 0; step < steps; ++step) now = peeled(now, step > 0 && step % 2 == 0, connected);
  return now;
}

/// The territories of the seeds within `room`.
inline image voronoi(const image& seeds, const image& room) {
  return renumbered(
      grown(within(components(seeds, touching(seeds, true)), room), until_full, room));
}

}  // namespace cases
