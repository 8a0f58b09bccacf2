// Pixels of type SRC as unsigned keys in the same order. NaN is the last key, and -0 is 0.

#if SRC_BYTES == 8
#define KEY ulong
#define SIGNED_KEY long
#else
#define KEY uint
#define SIGNED_KEY int
#endif
#define LAST_KEY (~(KEY)0)
#define SIGN_BIT (~(LAST_KEY >> 1))

INLINE KEY key_of(SRC value) {
#if SRC_IS_REAL
  const KEY bits = JOIN(as_, KEY)(value);
  return isnan(value) ? LAST_KEY : bits > SIGN_BIT ? ~bits : bits | SIGN_BIT;
#elif SRC_IS_SIGNED
  return (KEY)(SIGNED_KEY)value ^ SIGN_BIT;
#else
  return value;
#endif
}

INLINE SRC pixel_of(KEY key) {
#if SRC_IS_REAL
  return JOIN(as_, SRC)(key >= SIGN_BIT ? key ^ SIGN_BIT : ~key);
#elif SRC_IS_SIGNED
  return (SRC)JOIN(as_, SIGNED_KEY)(key ^ SIGN_BIT);
#else
  return (SRC)key;
#endif
}
