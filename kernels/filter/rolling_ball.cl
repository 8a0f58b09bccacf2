// The least of each pixel's neighbours, each raised by the height of a ball's underside there. An
// item takes RUN pixels of a row. It goes out from the centre only as far as the least pixel
// nearby, which `floors` has, could still lower one of them.

#define RUN 8

// Of a circle of squared radius `room`, in steps whose square is `step`: no fewer than reach its rim.
INLINE int steps_within(REAL room, REAL step, int most) {
  return room < 0 ? -1 : (int)fmin(sqrt(room / step) * 1.0001f, (REAL)most);
}

// 0, 1, -1, 2, -2 and so on.
#define OUTWARD(turn) ((turn) % 2 != 0 ? (turn) / 2 + 1 : -(turn) / 2)

KERNEL roll_ball(global const SRC* restrict src, global const SRC* restrict floors,
                 global REAL* restrict dst, int4 size, REAL radius, REAL step_x, REAL step_y, REAL step_z) {
  const uint runs = (size.x - 1) / RUN + 1;
  const uint tiles_x = (runs - 1) / 16 + 1;
  const uint tiles_y = (size.y - 1) / 16 + 1;
  FOR_ITEMS(task, 256) {
    const int3 at = (int3)((BLOCK % tiles_x * 16 + task % 16) * RUN, BLOCK / tiles_x % tiles_y * 16 + task / 16,
                           BLOCK / tiles_x / tiles_y);
    if (at.x >= size.x || at.y >= size.y) continue;
    const ulong start = ((ulong)at.z * size.y + at.y) * size.x + at.x;
    REAL least[RUN];
    REAL floor_level = INFINITY;
    UNROLL for (int u = 0; u < RUN; ++u) {
      const ulong own = start + min(u, size.x - 1 - at.x);
      least[u] = fmin((REAL)src[own], (REAL)INFINITY);
      floor_level = fmin(floor_level, (REAL)floors[own]);
    }

    const REAL rim = radius * radius;
    REAL room = rim;  // the squared distance within which a pixel may still matter
    for (int turn_z = 0; turn_z <= 2 * steps_within(room, step_z, size.z - 1); ++turn_z) {
      const int dz = OUTWARD(turn_z);
      const REAL deep = step_z * dz * dz;
      if ((uint)(at.z + dz) >= (uint)size.z) continue;
      for (int turn_y = 0; turn_y <= 2 * steps_within(room - deep, step_y, size.y - 1); ++turn_y) {
        const int dy = OUTWARD(turn_y);
        const REAL aside = deep + step_y * dy * dy;
        if ((uint)(at.y + dy) >= (uint)size.y) continue;
        const int reach = steps_within(room - aside, step_x, size.x - 1);
        global const SRC* const row = src + ((ulong)(at.z + dz) * size.y + at.y + dy) * size.x;
#define PIXEL(i) ((uint)(i) < (uint)size.x ? (REAL)row[i] : INFINITY)
        REAL window[2 * RUN];
        UNROLL for (int u = 0; u < RUN; ++u) window[RUN + u] = PIXEL(at.x - reach + u);
        for (int dx = -reach; dx <= reach; dx += RUN) {
          UNROLL for (int u = 0; u < RUN; ++u) {
            window[u] = window[RUN + u];
            window[RUN + u] = PIXEL(at.x + dx + RUN + u);
          }
          UNROLL for (int k = 0; k < RUN; ++k) {
            const REAL square = aside + step_x * (dx + k) * (dx + k);
            const REAL height = square <= rim ? radius - sqrt(rim - square) : INFINITY;
            UNROLL for (int u = 0; u < RUN; ++u) {
              const REAL raised = window[u + k] + height;
              least[u] = FOR_CPU ? (raised < least[u] ? raised : least[u]) : fmin(raised, least[u]);
            }
          }
        }
        REAL highest = least[0];
        UNROLL for (int u = 1; u < RUN; ++u) highest = fmax(highest, least[u]);
        const REAL slack = (highest - floor_level) * 1.001f + radius * 1e-5f;
        if (slack < radius) room = slack * (2 * radius - slack);
      }
    }
    UNROLL for (int u = 0; u < RUN; ++u) {
      if (at.x + u < size.x) dst[start + u] = fmin(least[u], (REAL)src[start + u]);
    }
  }
}
