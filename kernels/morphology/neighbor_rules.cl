// Rules that decide a pixel from its nearest neighbours. Follows stencil.cl.

KERNEL mark_edges(STENCIL_PARAMETERS, int4 reach) {
  FOR_CELLS(in, at) {
    bool sees_zero = false;
    FOR_NEIGHBORS(reach, dz, dy, dx) sees_zero |= pixel_at(in, beside(in, at, dz, dy, dx)) == 0;
    dst[offset_of(in, at)] = sees_zero && src[offset_of(in, at)] != 0;
  }
}

// The planes through a 3x3x3 cube, one octal digit to a row. The first four cut the middle slice in
// the lines through a 3x3 square.
constant uint planes[9] = {0070070070, 0222222222, 0421421421, 0124124124, 0000777000,
                           0700070007, 0007070700, 0444222111, 0111222444};

// Whether some plane has no bit set in the cube at the low end of three slices' rows.
INLINE bool has_clear_plane(uint3 slices, int count) {
  const uint cube = (slices.x & 0777) | (slices.y & 0777) << 9 | (slices.z & 0777) << 18;
  bool found = false;
  UNROLL for (int i = 0; i < 9; ++i) found |= i < count && (cube & planes[i]) == 0;
  return found;
}

// The pixels around a cell in one slice that are foreground if `dual`, or else background.
INLINE uint rows_against(const source* in, int4 at, int dz, int dual) {
  uint against = 0;
  UNROLL for (int row = 0; row < CELL_ROWS + 2; ++row) {
    UNROLL for (int dx = -1; dx <= 1; ++dx) {
      const bool is_set = pixel_at(in, beside(in, at, dz, row - 1, dx)) != 0;
      against |= (uint)(is_set == dual) << (3 * row + dx + 1);
    }
  }
  return against;
}

// Whether some plane is all foreground or, if `dual`, none is all background.
KERNEL smooth_curvature(STENCIL_PARAMETERS, int dual) {
  FOR_CELLS(in, at) {
    at.y *= CELL_ROWS;
    uint3 slices = (uint3)(0, rows_against(in, at, 0, dual), 0);
    const uint centres = 022220;  // each plane holds its cube's centre
    if (size.z > 1 && (slices.y & centres) != centres) {
      slices.x = rows_against(in, at, -1, dual);
      slices.z = rows_against(in, at, 1, dual);
    }
    STORE_CELL(in, at, k, has_clear_plane(slices >> (uint)(3 * k), size.z > 1 ? 9 : 4) != dual);
  }
}

// The zero pixels, or else the others, take the extreme of themselves and their positive
// neighbours.
KERNEL spread_positive(STENCIL_PARAMETERS, int4 reach, int into_zeros, int greatest, int reports,
                       global uint* changed) {
  FOR_CELLS(in, at) {
    const SRC centre = src[offset_of(in, at)];
    SRC found = centre;
    if ((centre == 0) == into_zeros && centre == centre) {
      FOR_NEIGHBORS(reach, dz, dy, dx) {
        const SRC other = pixel_at(in, beside(in, at, dz, dy, dx));
        if (other > 0) found = extreme(found, other, greatest);
      }
      if (reports && found != centre && PEEK(changed) == 0) POKE(changed, 1U);
    }
    dst[offset_of(in, at)] = found;
  }
}
