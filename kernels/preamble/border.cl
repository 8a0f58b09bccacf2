// Where an index outside an axis reads from. The host defines BORDER as one of these.

#define BORDER_NEAREST 0
#define BORDER_REFLECT 1
#define BORDER_MIRROR 2
#define BORDER_WRAP 3
#define BORDER_CONSTANT 4

// Each is for an index outside the axis.
INLINE int border_wrapped(int index, int length) {
  return index < 0 ? length - 1 - (-1 - index) % length : index % length;
}
INLINE int border_reflected(int index, int length) {
  const uint phase = (uint)(index < 0 ? -1 - index : index) % (2U * length);
  return min(phase, 2U * length - 1 - phase);
}
INLINE int border_mirrored(int index, int length) {
  const uint phase = abs(index) % max(2U * length - 2, 1U);
  return min(phase, 2U * length - 2 - phase);
}

// Always an index within the axis, at any distance from it. BORDER_CONSTANT gives the nearest: load
// that, then take the constant instead if IS_FILLED.
INLINE int border_index(int index, int length) {
#if BORDER == BORDER_NEAREST || BORDER == BORDER_CONSTANT
  return clamp(index, 0, length - 1);
#else
  if ((uint)index < (uint)length) return index;
#if BORDER == BORDER_WRAP
  return border_wrapped(index, length);
#elif BORDER == BORDER_REFLECT
  return border_reflected(index, length);
#else
  return border_mirrored(index, length);
#endif
#endif
}

// An axis of length 1 does not count, and so has no outside.
#define IS_FILLED(index, length) \
  (BORDER == BORDER_CONSTANT && (uint)(index) >= (uint)(length) && (length) > 1)
