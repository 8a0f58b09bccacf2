// Differences within the 3x3x3 neighbourhood. Follows stencil.cl and eigenvalues.cl.

// Forward minus backward along `step`, at a distance of `shift` from the pixel.
INLINE WORK across(const source* in, int4 at, int4 shift, int4 step) {
  return difference(in, beside(in, at + shift, step.z, step.y, step.x),
                    beside(in, at + shift, -step.z, -step.y, -step.x));
}

KERNEL laplace(STENCIL_PARAMETERS, int4 reach) {
  FOR_CELLS(in, at) {
    const place centre = {offset_of(in, at), false};
    WORK sum = 0;
    FOR_NEIGHBORS(reach, dz, dy, dx) {
      sum = PLUS(sum, difference(in, centre, beside(in, at, dz, dy, dx)));
    }
    dst[centre.offset] = sum;
  }
}

#if WORK_IS_REAL

#define ALONG_X (int4)(1, 0, 0, 0)
#define ALONG_Y (int4)(0, 1, 0, 0)
#define ALONG_Z (int4)(0, 0, 1, 0)

// Where the edge is repeated, the two pixels at an end of the axis are only one step apart.
KERNEL central_difference(STENCIL_PARAMETERS, int axis) {
  const int4 step = axis == 0 ? ALONG_X : axis == 1 ? ALONG_Y : ALONG_Z;
  const int last = (axis == 0 ? size.x : axis == 1 ? size.y : size.z) - 1;
  FOR_CELLS(in, at) {
    const int index = axis == 0 ? at.x : axis == 1 ? at.y : at.z;
    const bool one_sided = BORDER == BORDER_NEAREST && (index == 0 || index == last);
    dst[offset_of(in, at)] = across(in, at, (int4)(0), step) * (one_sided ? 1.0f : 0.5f);
  }
}

// The difference along `step`, smoothed with 1 2 1 along each of `u` and `v` that counts.
INLINE WORK smoothed(const source* in, int4 at, int4 step, int4 u, int has_u, int4 v, int has_v) {
  WORK sum = 0;
  UNROLL for (int i = -1; i <= 1; ++i) {
    UNROLL for (int j = -1; j <= 1; ++j) {
      if (i * i > has_u || j * j > has_v) continue;
      const int weight = (i == 0 ? 1 + has_u : 1) * (j == 0 ? 1 + has_v : 1);
      sum += (WORK)weight * across(in, at, i * u + j * v, step);
    }
  }
  return sum;
}

KERNEL sobel(STENCIL_PARAMETERS, int4 reach) {
  FOR_CELLS(in, at) {
    const WORK x = reach.x ? smoothed(in, at, ALONG_X, ALONG_Y, reach.y, ALONG_Z, reach.z) : 0;
    const WORK y = reach.y ? smoothed(in, at, ALONG_Y, ALONG_X, reach.x, ALONG_Z, reach.z) : 0;
    const WORK z = reach.z ? smoothed(in, at, ALONG_Z, ALONG_X, reach.x, ALONG_Y, reach.y) : 0;
    dst[offset_of(in, at)] = sqrt(x * x + y * y + z * z);
  }
}

#if SRC_IS_REAL || SRC_BYTES < 4
#define SMOOTHED(a, b, c) (((a) + (c)) + 2 * (b))

// As above, for a cell of SOBEL_ROWS pixels that share their loads and differences. `deep` is a
// constant: whether z counts.
#define SOBEL_ROWS 8
INLINE void sobel_of_cell(const source* in, int4 at, const int deep, global DST* out) {
  WORK rows[SOBEL_ROWS + 2][3][3];
  WORK along_x[SOBEL_ROWS + 2];
  WORK along_z[SOBEL_ROWS + 2];
  UNROLL for (int y = 0; y < SOBEL_ROWS + 2; ++y) {
    UNROLL for (int z = 1 - deep; z <= 1 + deep; ++z) {
      const place row = row_at(in, at.z + z - 1, at.y + y - 1);
      UNROLL for (int x = 0; x < 3; ++x) rows[y][z][x] = work_at(in, along(in, row, at.x + x - 1));
    }
#define ACROSS_X(z) (rows[y][z][2] - rows[y][z][0])
#define ACROSS_Z(x) (rows[y][2][x] - rows[y][0][x])
    along_x[y] = deep ? SMOOTHED(ACROSS_X(0), ACROSS_X(1), ACROSS_X(2)) : ACROSS_X(1);
    along_z[y] = deep ? SMOOTHED(ACROSS_Z(0), ACROSS_Z(1), ACROSS_Z(2)) : 0;
  }
  UNROLL for (int y = 0; y < SOBEL_ROWS; ++y, out += in->size.x) {
#define ACROSS_Y(z, x) (rows[y + 2][z][x] - rows[y][z][x])
#define IN_PLANE(z) SMOOTHED(ACROSS_Y(z, 0), ACROSS_Y(z, 1), ACROSS_Y(z, 2))
    const WORK dx = SMOOTHED(along_x[y], along_x[y + 1], along_x[y + 2]);
    const WORK dy = deep ? SMOOTHED(IN_PLANE(0), IN_PLANE(1), IN_PLANE(2)) : IN_PLANE(1);
    const WORK dz = SMOOTHED(along_z[y], along_z[y + 1], along_z[y + 2]);
    if (at.y + y < in->size.y) *out = sqrt(dx * dx + dy * dy + dz * dz);
  }
}

// For images in which x and y count.
KERNEL sobel_in_cells(STENCIL_PARAMETERS, int deep) {
  FOR_CELLS(in, at) {
    at.y *= SOBEL_ROWS;
    if (deep) {
      sobel_of_cell(in, at, 1, dst + offset_of(in, at));
    } else {
      sobel_of_cell(in, at, 0, dst + offset_of(in, at));
    }
  }
}
#endif

INLINE WORK curvature(const source* in, int4 at, int4 step) {
  const place centre = {offset_of(in, at), false};
  return difference(in, beside(in, at, step.z, step.y, step.x), centre) +
         difference(in, beside(in, at, -step.z, -step.y, -step.x), centre);
}

INLINE WORK twist(const source* in, int4 at, int4 u, int4 v) {
  return (across(in, at, u, v) - across(in, at, -u, v)) / 4;
}

// Of the eigenvalues over the last `axes` axes, greatest first, stores `count` from `first` on.
KERNEL hessian_eigenvalues(STENCIL_PARAMETERS, int axes, int first, int count, global DST* second,
                           global DST* third) {
  FOR_CELLS(in, at) {
    const WORK xx = curvature(in, at, ALONG_X);
    eigenvalues found = {xx, xx, xx};
    if (axes > 1) {
      const WORK yy = curvature(in, at, ALONG_Y);
      const WORK xy = twist(in, at, ALONG_X, ALONG_Y);
      found = axes == 2 ? eigenvalues_2d(xx, yy, xy)
                        : eigenvalues_3d(xx, yy, curvature(in, at, ALONG_Z), xy,
                                         twist(in, at, ALONG_X, ALONG_Z),
                                         twist(in, at, ALONG_Y, ALONG_Z));
    }
    const ulong offset = offset_of(in, at);
    dst[offset] = first == 0 ? found.greatest : found.least;
    if (count > 1) second[offset] = found.middle;
    if (count > 2) third[offset] = found.least;
  }
}

#endif
