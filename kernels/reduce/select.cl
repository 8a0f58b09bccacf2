// One step of a radix selection. Of the keys that agree with `prefix` wherever `known` has a bit,
// this counts the byte at `shift`. NaN is left out.

DEFINE_WIDE_ADD(add_to_digit, global, 2)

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
  FOR_ITEMS(digit, 256) add_to_digit(counters + 2 * digit, total_of(digit, tables, COPIES));
}
