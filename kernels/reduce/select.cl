// One step of a radix selection. Keys are unsigned numbers in the order of the pixels. Of the keys
// that agree with `prefix` wherever `known` has a bit, this counts the byte at `shift`. NaN has no key.

DEFINE_WIDE_ADD(add_to_digit, global, 2)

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

#define COPIES (GROUP < 16 ? GROUP : 16)  // of the table, so that items seldom queue for one count
#define COUNT(pixel)                                                        \
  {                                                                         \
    const SRC value = (pixel);                                              \
    const key_type key = key_of(value);                                     \
    if (value == value && (key & (key_type)known) == (key_type)prefix) {    \
      COUNT_LOCALLY(tables + (int)((key >> shift) & 255) * COPIES + ITEM % COPIES); \
    }                                                                       \
  }

KERNEL count_digits(global const SRC* restrict src, ulong count, ulong prefix, ulong known,
                    int shift, global uint* counters) {
  local uint tables[256 * COPIES];
  FOR_ITEMS(i, 256 * COPIES) tables[i] = 0;
  SYNC_GROUP();
  VISIT_SHARE(src, count, COUNT)
  SYNC_GROUP();
  FOR_ITEMS(digit, 256) {
    uint total = 0;
    for (int copy = 0; copy < COPIES; ++copy) {
      total += tables[digit * COPIES + (copy + digit) % COPIES];
    }
    add_to_digit(counters + 2 * digit, total);
  }
}
