// Per-label sums and extremes, all in integers, so they are exact and the same on every run.
//
// An intensity becomes an unsigned number of LIMBS 16-bit limbs: an integer by an offset, a real as
// fixed point under its object's largest magnitude. An item sums down a column while the label
// stays the same, a work-group gathers its tile's columns by label in local memory, and only those
// totals meet in the global table. A record is, in this order:
//
//   SUMS sums of 3 words: count; x, y, z; for each limb q, q*x, q*y, q*z; the products of limbs
//   EXTREMES maxima: ~x, ~y, ~z, x, y, z, ~key, key; if SURVEYED: low words of both, has NaN
//
// Keys order as intensities do. Reals and 64-bit integers are SURVEYED: a first launch finds only
// the keys' high words, which give the fixed point and tell the second whose low words count.

#define PRODUCTS (2 * LIMBS - 1)
#define FIRST_PRODUCT (4 + 4 * LIMBS)
#define LEAST_KEY 6
#define GREATEST_KEY 7
#define LEAST_LOW 8
#define GREATEST_LOW 9
#define HAS_NAN 10

#define LOCAL_SLOTS 32
#define LOCAL_PROBES 8
#define LOCAL_WORDS ((2 * SUMS + EXTREMES) | 1)  // odd, so that copies lie in different banks
// Neighbouring columns mostly share a label, and would queue for its words.
#define LOCAL_RECORD(slot, copy) (records + ((slot) * LOCAL_COPIES + (copy)) * LOCAL_WORDS)

DEFINE_WIDE_ADD(add_globally, global, 3)
#if GROUP == 1  // nothing shares the local memory
INLINE void add_locally(local uint* counter, ulong amount) {
  amount += (ulong)counter[1] << 32 | counter[0];
  counter[0] = (uint)amount;
  counter[1] = amount >> 32;
}
INLINE void raise_locally(local uint* word, uint value) { *word = *word > value ? *word : value; }
#else
DEFINE_WIDE_ADD(add_locally, local, 2)
INLINE void raise_locally(local uint* word, uint value) {
  if (STRICT_ATOMICS || *word < value) atomic_max(word, value);
}
#endif

#if VALUE_BYTES == 8
#define POWER_OF_TWO(n) as_double((ulong)((n) + 1023) << 52)
#define KEY ulong
#define KEY_HIGH(key) ((uint)((key) >> 32))
#else
#define POWER_OF_TWO(n) as_float(((n) + 127) << 23)
#define KEY uint
#define KEY_HIGH(key) (key)
#endif
#define KEY_SIGN ((KEY)1 << (8 * VALUE_BYTES - 1))

INLINE KEY key_of(VALUE value) {
#if VALUE_IS_REAL
  const KEY bits = JOIN(as_, KEY)(value);
  return (bits & KEY_SIGN) != 0 ? ~bits : bits | KEY_SIGN;
#else
  return (KEY)value + (VALUE_IS_SIGNED ? KEY_SIGN : 0);
#endif
}

// The power of two that brings an object's largest magnitude just under 2^62.
INLINE int fixed_point_shift(uint least, uint greatest) {
  const uint magnitude = max(max(least, ~least), max(greatest, ~greatest)) & 0x7fffffffU;
  return VALUE_BYTES == 8 ? 1084 - (int)(magnitude >> 20) : 188 - (int)(magnitude >> 23);
}

// What one column holds of one label. Rows count from the top of the tile.
typedef struct {
  uint rows;  // one bit each
  uint row_sum;
  uint limb_sum[LIMBS];
  uint limb_row_sum[LIMBS];
  ulong product_sum[PRODUCTS];
  KEY least;
  KEY greatest;
  bool has_nan;
} column;

INLINE void add_pixel(column* own, int row, VALUE value, int shift, bool surveys) {
  const KEY key = key_of(value);
  own->rows |= 1U << row;
  own->row_sum += row;
  if (value != value) {
    own->has_nan = true;
    return;
  }
  own->least = min(own->least, key);
  own->greatest = max(own->greatest, key);
  if (surveys) return;
#if VALUE_IS_REAL
  // In two factors, since the shift may exceed every exponent.
  VALUE scaled = value * POWER_OF_TWO(shift / 2) * POWER_OF_TWO(shift - shift / 2);
#if VALUE_BYTES == 4  // some devices take a denormal float for 0, but its bits count units of 2^-149
  const int units = as_int(value) & 0x7fffffff;
  if (units < 0x800000)
    scaled = (float)(as_int(value) < 0 ? -units : units) * POWER_OF_TWO(max(shift - 149, -126));
#endif
  const ulong number = (ulong)convert_long_sat(rint(scaled)) ^ (1UL << 63);
#else
  const KEY number = key;
#endif
#define LIMB(i) ((uint)(number >> (16 * (i))) & 0xffff)
  UNROLL for (int i = 0; i < LIMBS; ++i) {
    own->limb_sum[i] += LIMB(i);
    own->limb_row_sum[i] += LIMB(i) * row;
    UNROLL for (int j = 0; j < LIMBS; ++j) own->product_sum[i + j] += LIMB(i) * LIMB(j);
  }
}

// The background has the last slot to itself. Returns -1 if the tile has too many labels.
INLINE int local_slot_of(uint label, local uint* labels) {
  if (label == 0) return LOCAL_SLOTS;
  ROLLED for (uint probe = 0; probe < LOCAL_PROBES; ++probe) {
    const int slot = ((label * 2654435761U >> 16) + probe) % LOCAL_SLOTS;
    if (GROUP == 1 && labels[slot] == label) return slot;
    const uint owner = atomic_cmpxchg(labels + slot, 0, label);
    if (owner == 0 || owner == label) return slot;
  }
  return -1;
}

INLINE bool is_wanted(int extreme, bool surveys) {
  return !SURVEYED || surveys == (extreme == LEAST_KEY || extreme == GREATEST_KEY);
}

// Adds a column whose tile starts at `top` to its label's record. `surveyed` holds the high words
// of the least and greatest key.
INLINE void add_column(const column* own, uint label, uint3 top, uint2 surveyed, bool surveys,
                       local uint* labels, local uint* records, global uint* table, uint capacity) {
  const ulong count = popcount(own->rows);
  ulong sums[SUMS] = {count, count * top.x, count * top.y + own->row_sum, count * top.z};
  UNROLL for (int i = 0; i < LIMBS; ++i) {
    const ulong sum = own->limb_sum[i];
    sums[4 + 4 * i] = sum;
    sums[5 + 4 * i] = sum * top.x;
    sums[6 + 4 * i] = sum * top.y + own->limb_row_sum[i];
    sums[7 + 4 * i] = sum * top.z;
  }
  UNROLL for (int i = 0; i < PRODUCTS; ++i) sums[FIRST_PRODUCT + i] = own->product_sum[i];
  const uint extremes[] = {~top.x,
                           ~(top.y + LOWEST_BIT(own->rows)),
                           ~top.z,
                           top.x,
                           top.y + 31 - clz(own->rows),
                           top.z,
                           ~KEY_HIGH(own->least),
                           KEY_HIGH(own->greatest),
                           KEY_HIGH(own->least) == surveyed.x ? ~(uint)own->least : 0,
                           KEY_HIGH(own->greatest) == surveyed.y ? (uint)own->greatest : 0,
                           own->has_nan};

#define ADD_TO(record, add, raise, sum_words)                                         \
  if (!surveys) {                                                                     \
    UNROLL for (int i = 0; i < SUMS; ++i) add((record) + (sum_words) * i, sums[i]);   \
  }                                                                                   \
  UNROLL for (int i = 0; i < EXTREMES; ++i) {                                         \
    if (is_wanted(i, surveys)) raise((record) + (sum_words) * SUMS + i, extremes[i]); \
  }
  const int local_slot = local_slot_of(label, labels);
  if (local_slot >= 0) {
    ADD_TO(LOCAL_RECORD(local_slot, ITEM % LOCAL_COPIES), add_locally, raise_locally, 2)
    return;
  }
  const uint slot = slot_of(label, table, capacity);
  if (slot != NO_SLOT) {
    ADD_TO(RECORD(table, slot), add_globally, atomic_max, 3)
  }
}

INLINE uint3 top_of(int task, uint tiles_x, int depth) {
  const uint strip = BLOCK / tiles_x * TILE_STRIPS + task / TILE_SIDE;
  return (uint3)(BLOCK % tiles_x * TILE_SIDE + task % TILE_SIDE, strip / depth * TILE_SIDE, strip % depth);
}

// A tile is TILE_STRIPS strips of TILE_SIDE x TILE_SIDE pixels, stacked along z first, then y.
// If it HAS_FOREGROUND, only the pixels whose bits are set there are read.
KERNEL sum_labels(global const LABEL* restrict labels, global const VALUE* restrict values,
                  global const uint* restrict foreground, int width, int height, int depth, int with_background, int surveying,
                  global uint* table, uint capacity) {
  local uint local_labels[LOCAL_SLOTS + 1];  // later, their slots in the table
  local uint records[(LOCAL_SLOTS + 1) * LOCAL_COPIES * LOCAL_WORDS];
  FOR_ITEMS(i, LOCAL_SLOTS + 1) local_labels[i] = 0;
  FOR_ITEMS(i, (LOCAL_SLOTS + 1) * LOCAL_COPIES * LOCAL_WORDS) records[i] = 0;
  const uint tiles_x = (width - 1) / TILE_SIDE + 1;
  local uint row_bits[TILE_STRIPS * TILE_SIDE];
  FOR_ITEMS(task, HAS_FOREGROUND ? TILE_STRIPS * TILE_SIDE : 0) {
    const uint3 top = top_of(task & -TILE_SIDE, tiles_x, depth);
    const uint y = top.y + task % TILE_SIDE;
    const ulong first = ((ulong)top.z * height + y) * width + top.x;
    const bool straddles = first % 32 + min(TILE_SIDE, width - (int)top.x) > 32;
    row_bits[task] = y >= height ? 0 : upsample(straddles ? foreground[first / 32 + 1] : 0, foreground[first / 32]) >> first % 32;
  }
  SYNC_GROUP();

  const bool surveys = SURVEYED && surveying;
#if FOR_CPU
  uint occupied[TILE_SIDE];
#endif
  ROLLED FOR_ITEMS(task, TILE_SIDE * TILE_STRIPS) {
    const uint3 top = top_of(task, tiles_x, depth);
    if (top.x >= width || top.y >= height) continue;
    const ulong origin = ((ulong)top.z * height + top.y) * width + top.x;
    const int rows = min(TILE_SIDE, height - (int)top.y);
#define AT(pixels, row) (pixels)[origin + (ulong)(uint)(row) * (uint)width]

    uint left = with_background ? ~0U : 0;
#if FOR_CPU  // a strip's columns at once, along the rows
    if (task % TILE_SIDE == 0) {
      const int columns = min(TILE_SIDE, width - (int)top.x);
      for (int x = 0; x < TILE_SIDE; ++x) occupied[x] = 0;
      for (int row = 0; row < rows; ++row) {
        global const LABEL* const along = &AT(labels, row);
        if (HAS_FOREGROUND) {
          for (uint bits = row_bits[task + row]; bits != 0; bits &= bits - 1) occupied[LOWEST_BIT(bits)] |= 1U << row;
        } else if (columns == TILE_SIDE) {
          UNROLL for (int x = 0; x < TILE_SIDE; ++x) occupied[x] |= (uint)(along[x] != 0) << row;
        } else {
          for (int x = 0; x < columns; ++x) occupied[x] |= (uint)(along[x] != 0) << row;
        }
      }
    }
    left |= occupied[task % TILE_SIDE];
#else
    if (HAS_FOREGROUND) {
      UNROLL for (int row = 0; row < TILE_SIDE; ++row) {
        left |= (row_bits[(task & -TILE_SIDE) + row] >> task % TILE_SIDE & 1) << row;
      }
    } else {
      UNROLL for (int row = 0; row < TILE_SIDE; ++row) {
        left |= (uint)(AT(labels, min(row, rows - 1)) != 0) << row;
      }
    }
#endif
    left &= LOW_BITS(rows);

    while (left != 0) {
      const LABEL label = AT(labels, LOWEST_BIT(left));
      if (label < 0 || (ulong)label > UINT_MAX) {
        raise_to(table + HAS_INVALID_LABEL, 1);
        break;
      }
      if (label == 0 && !with_background) {
        left &= left - 1;
        continue;
      }
      uint2 surveyed = 0;
      if (SURVEYED && !surveys) {
        global const uint* const found = RECORD(table, slot_of(label, table, capacity)) + 3 * SUMS;
        surveyed = (uint2)(~found[LEAST_KEY], found[GREATEST_KEY]);
      }
      const int shift = fixed_point_shift(surveyed.x, surveyed.y);
      column own = {0};
      own.least = ~(KEY)0;
      // Loading ROWS_AT_ONCE rows together shortens the chain of waits for memory.
      for (bool same = true; same && left != 0;) {
        const int first = LOWEST_BIT(left);
        LABEL next_labels[ROWS_AT_ONCE];
        VALUE next_values[ROWS_AT_ONCE];
        UNROLL for (int k = 0; k < ROWS_AT_ONCE; ++k) {
          next_labels[k] = AT(labels, min(first + k, rows - 1));
          next_values[k] = AT(values, min(first + k, rows - 1));
        }
        const uint ahead = left >> first;
        UNROLL for (int k = 0; k < ROWS_AT_ONCE; ++k) {
          if ((ahead >> k & 1) == 0) continue;
          same = same && next_labels[k] == label;
          if (same) add_pixel(&own, first + k, next_values[k], shift, surveys);
        }
        left &= ~own.rows;
      }
      add_column(&own, label, top, surveyed, surveys, local_labels, records, table, capacity);
    }
  }
  SYNC_GROUP();

  FOR_ITEMS(i, LOCAL_SLOTS + 1) {
    const bool used = i == LOCAL_SLOTS ? with_background : local_labels[i] != 0;
    local_labels[i] = used ? slot_of(local_labels[i], table, capacity) : NO_SLOT;
  }
  SYNC_GROUP();

  ROLLED FOR_ITEMS(task, (LOCAL_SLOTS + 1) * (SUMS + EXTREMES)) {
    const uint slot = local_labels[task / (SUMS + EXTREMES)];
    if (slot == NO_SLOT) continue;
    const int field = task % (SUMS + EXTREMES);
    ulong total = 0;
    UNROLL for (int copy = 0; copy < LOCAL_COPIES; ++copy) {
      local const uint* const from = LOCAL_RECORD(task / (SUMS + EXTREMES), copy);
      total = field < SUMS ? total + upsample(from[2 * field + 1], from[2 * field]) : max((uint)total, from[SUMS + field]);
    }
    if (field < SUMS) {
      add_globally(RECORD(table, slot) + 3 * field, total);
    } else if (is_wanted(field - SUMS, surveys)) {
      atomic_max(RECORD(table, slot) + 2 * SUMS + field, (uint)total);
    }
  }
}
