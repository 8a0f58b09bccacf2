// Keys are unsigned numbers in the order of the SRC pixels. Unlike floats, they tell denormal
// numbers apart on every device. Those of NaN lie beyond those of the infinities.

#if SRC_BYTES == 8
typedef ulong key_type;
#define BITS_OF(value) as_ulong(value)
#else
typedef uint key_type;
#define BITS_OF(value) as_uint(value)
#endif
#define SIGN_BIT ((key_type)1 << (8 * SRC_BYTES - 1))

INLINE key_type key_of(SRC value) {
#if SRC_IS_REAL
  const key_type bits = BITS_OF(value);
  return bits >= SIGN_BIT ? ~bits : bits | SIGN_BIT;
#else
  return (key_type)value + (SRC_IS_SIGNED ? SIGN_BIT : 0);
#endif
}

INLINE SRC value_of(key_type key) {
#if SRC_IS_REAL
  return JOIN(as_, SRC)(key >= SIGN_BIT ? key ^ SIGN_BIT : ~key);
#else
  return (SRC)(key - (SRC_IS_SIGNED ? SIGN_BIT : 0));
#endif
}
