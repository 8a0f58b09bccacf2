// The CLIJ dialect. The host defines CLESPAN_REAL ahead of this file, and after it the macros that
// carry an array's name, in terms of the ones here. Kernels bring names of their own, so all that
// is not part of the dialect starts with clespan.
//
// Coordinates are int and offsets long: an array may hold more than 2^32 pixels.

#define GET_IMAGE_WIDTH(array) clespan_width_##array
#define GET_IMAGE_HEIGHT(array) clespan_height_##array
#define GET_IMAGE_DEPTH(array) clespan_depth_##array
#define READ_IMAGE(array, sampler, at) READ_##array##_IMAGE(array, sampler, at)
#define WRITE_IMAGE(array, at, value) WRITE_##array##_IMAGE(array, at, value)

#define CLESPAN_INLINE static inline __attribute__((always_inline))
#define CLESPAN_EXTENTS(array) \
  (int4)(GET_IMAGE_WIDTH(array), GET_IMAGE_HEIGHT(array), GET_IMAGE_DEPTH(array), 1)

#define CLESPAN_POSITION_2D(T, x, y, z) ((T##2)((T)(x), (T)(y)))
#define CLESPAN_POSITION_3D(T, x, y, z) ((T##4)((T)(x), (T)(y), (T)(z), (T)0))
#define CLESPAN_AT_2D int2
#define CLESPAN_AT_3D int4
#define CLESPAN_IMAGE_2D image2d_t
#define CLESPAN_IMAGE_3D image3d_t

CLESPAN_INLINE long clespan_offset_2D(int4 size, int2 at) {
  return (long)at.y * size.x + at.x;
}
CLESPAN_INLINE long clespan_offset_3D(int4 size, int4 at) {
  return ((long)at.z * size.y + at.y) * size.x + at.x;
}

CLESPAN_INLINE long clespan_nearest_2D(int4 size, int2 at) {
  return clespan_offset_2D(size, clamp(at, (int2)(0), size.xy - 1));
}
CLESPAN_INLINE long clespan_nearest_3D(int4 size, int4 at) {
  return clespan_offset_3D(size, clamp(at, (int4)(0), size - 1));
}

// As unsigned, a negative coordinate is too large.
CLESPAN_INLINE bool clespan_inside_2D(int4 size, int2 at) {
  return (uint)at.x < (uint)size.x && (uint)at.y < (uint)size.y;
}
CLESPAN_INLINE bool clespan_inside_3D(int4 size, int4 at) {
  return clespan_inside_2D(size, at.xy) &&
         (uint)at.z < (uint)size.z;
}

// A buffer repeats its edge, whatever the sampler says.
#define CLESPAN_READ_BUFFER(T, RANK, array, at) \
  ((T##2)((array)[clespan_nearest_##RANK(CLESPAN_EXTENTS(array), at)], (T)0))

// Writes outside an array are dropped.
#define CLESPAN_BUFFER_WRITER(name, T, RANK)                                                  \
  CLESPAN_INLINE void name(int4 size, global T* pixels, CLESPAN_AT_##RANK at, T value) {      \
    if (clespan_inside_##RANK(size, at)) pixels[clespan_offset_##RANK(size, at)] = value;     \
  }
#define CLESPAN_IMAGE_WRITER(name, T, RANK, suffix, CHANNEL)                                  \
  CLESPAN_INLINE void name(int4 size, write_only CLESPAN_IMAGE_##RANK image,                  \
                           CLESPAN_AT_##RANK at, T value) {                                   \
    if (clespan_inside_##RANK(size, at)) write_image##suffix(image, at, (CHANNEL##4)(value)); \
  }

// Toward zero and saturating, with 0 for NaN. An integer does not pass through a real, which would
// lose its low bits. CLESPAN_IS_REAL looks at the type alone, so `value` is evaluated once.
#define CLESPAN_IS_REAL(value) ((1 ? 1 : (value)) / 2 != 0)
#define CLESPAN_TO_REAL(T, value) ((T)(value))
#define CLESPAN_TO_INTEGER(T, value)                                         \
  ((T)(CLESPAN_IS_REAL(value) ? clespan_truncate_##T((CLESPAN_REAL)(value)) \
                              : convert_##T##_sat((value) + 0)))
#define CLESPAN_TRUNCATER(T)                                  \
  CLESPAN_INLINE T clespan_truncate_##T(CLESPAN_REAL value) { \
    return isnan(value) ? (T)0 : convert_##T##_sat(value);    \
  }
