// Rules that decide a pixel from its nearest neighbours. Follows stencil.cl.

KERNEL mark_edges(STENCIL_PARAMETERS, int4 reach) {
  FOR_CELLS(in, at) {
    bool sees_zero = false;
    FOR_NEIGHBOURS(reach, dz, dy, dx) sees_zero |= pixel_at(in, beside(in, at, dz, dy, dx)) == 0;
    dst[offset_of(in, at)] = sees_zero && src[offset_of(in, at)] != 0;
  }
}

KERNEL mark_extrema(STENCIL_PARAMETERS, int4 reach, int greatest) {
  FOR_CELLS(in, at) {
    const SRC centre = src[offset_of(in, at)];
    bool stands_out = centre == centre;
    FOR_NEIGHBOURS(reach, dz, dy, dx) {
      const place there = beside(in, at, dz, dy, dx);
      const SRC other = src[there.offset];
      stands_out &= there.filled || !(greatest ? other >= centre : other <= centre);
    }
    dst[offset_of(in, at)] = stands_out;
  }
}

// The planes through a 3x3x3 cube, one octal digit to a row. The first four cut the middle slice in
// the lines through a 3x3 square.
constant uint planes[9] = {0070070070, 0222222222, 0421421421, 0124124124, 0000777000,
                           0700070007, 0007070700, 0444222111, 0111222444};

// Whether some plane is all foreground or, if `dual`, none is all background.
KERNEL smooth_curvature(STENCIL_PARAMETERS, int dual) {
  const int4 reach = (int4)(1, 1, size.z > 1, 3);
  FOR_CELLS(in, at) {
    uint against = (uint)((src[offset_of(in, at)] != 0) == dual) << 13;
    FOR_NEIGHBOURS(reach, dz, dy, dx) {
      const bool is_set = pixel_at(in, beside(in, at, dz, dy, dx)) != 0;
      against |= (uint)(is_set == dual) << (13 + 9 * dz + 3 * dy + dx);
    }
    bool has_plane = false;
    for (int i = 0; i < (reach.z ? 9 : 4); ++i) has_plane |= (against & planes[i]) == 0;
    dst[offset_of(in, at)] = has_plane != dual;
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
      FOR_NEIGHBOURS(reach, dz, dy, dx) {
        const SRC other = pixel_at(in, beside(in, at, dz, dy, dx));
        if (other > 0) found = extreme(found, other, greatest);
      }
      if (reports && found != centre && PEEK(changed) == 0) POKE(changed, 1U);
    }
    dst[offset_of(in, at)] = found;
  }
}
