// Packs pixels for the scratch store before they cross the bus, and unpacks them after. A work-group
// takes a brick of up to 8192 pixels, as BITS in raster order, and keeps those that differ from the one
// before. A packed brick is
//
//   8 words        a bit for each line of 32 pixels that has such a change
//   a word each    for those lines, a bit for each change; padded to 8 bytes
//   the pixels     that changed, the very first among them; padded to 8 bytes

#define LINES 256
#define HEAD_WORDS (LINES / 32)
#define BITS_BELOW(at) ((1U << ((at) & 31)) - 1)

typedef struct {
  long first;   // its first pixel in the array, which need not lie inside
  ulong start;  // in the packed data
  ushort4 size;
  ushort4 from;  // the part that is unpacked
  ushort4 to;
} brick;

typedef struct {
  int3 at;
  long offset;
} cursor;

INLINE int pixels_of(brick own) { return own.size.x * own.size.y * own.size.z; }

INLINE cursor cursor_at(brick own, long2 strides, int pixel) {
  const int row = pixel / own.size.x;
  const int3 at = (int3)(pixel - row * own.size.x, row % own.size.y, row / own.size.y);
  const cursor found = {at, own.first + at.x + at.y * strides.x + at.z * strides.y};
  return found;
}

INLINE cursor after(cursor here, brick own, long2 strides, int pixel) {
  ++here.offset;
  return ++here.at.x < own.size.x ? here : cursor_at(own, strides, pixel + 1);
}

// Counts the changes before each line, and then all. Returns the words that precede the pixels.
INLINE int count_before(local const uint* changes, local int* before) {
  SYNC_GROUP();
  if (ITEM == 0) {
    int count = 0;
    int lines = 0;
    for (int line = 0; line < LINES; ++line) {
      before[line] = count;
      count += popcount(changes[line]);
      lines += changes[line] != 0;
    }
    before[LINES] = count;
    before[LINES + 1] = HEAD_WORDS + lines + lines % 2;
  }
  SYNC_GROUP();
  return before[LINES + 1];
}

INLINE void find_changes(global const BITS* src, long2 strides, brick own, local uint* changes) {
  FOR_ITEMS(line, LINES) {
    const int count = min(pixels_of(own) - 32 * line, 32);
    uint bits = line == 0;
    if (count > 0) {
      BITS last = src[cursor_at(own, strides, max(32 * line - 1, 0)).offset];
      cursor here = cursor_at(own, strides, 32 * line);
      for (int k = 0; k < count; here = after(here, own, strides, 32 * line + k), ++k) {
        const BITS pixel = src[here.offset];
        bits |= (uint)(pixel != last) << k;
        last = pixel;
      }
    }
    changes[line] = bits;
  }
}

// Sizes are in units of 8 bytes.
KERNEL measure_bricks(global const BITS* restrict src, long2 strides, global const brick* restrict bricks,
                      global uint* restrict sizes) {
  local uint changes[LINES];
  local int before[LINES + 2];
  find_changes(src, strides, bricks[BLOCK], changes);
  const int words = count_before(changes, before);
  if (ITEM == 0) sizes[BLOCK] = words / 2 + (before[LINES] * BITS_BYTES + 7) / 8;
}

KERNEL pack_bricks(global const BITS* restrict src, long2 strides, global const brick* restrict bricks,
                   global ulong* restrict packed) {
  local uint changes[LINES];
  local int before[LINES + 2];
  const brick own = bricks[BLOCK];
  find_changes(src, strides, own, changes);
  global uint* const head = (global uint*)(packed + own.start);
  const int words = count_before(changes, before);
  global BITS* const pixels = (global BITS*)(head + words);
  if (ITEM == 0) {  // with zeros for padding, so that nothing else of the device's memory is saved
    head[words - 1] = 0;
    for (int k = before[LINES]; k * BITS_BYTES % 8 != 0; ++k) pixels[k] = 0;
    for (int word = 0, next = HEAD_WORDS; word < HEAD_WORDS; ++word) {
      uint lines = 0;
      for (int k = 0; k < 32; ++k) {
        if (changes[32 * word + k] == 0) continue;
        lines |= 1U << k;
        head[next++] = changes[32 * word + k];
      }
      head[word] = lines;
    }
  }
  FOR_ITEMS(line, LINES) {
    if (changes[line] == 0) continue;
    int next = before[line];
    cursor here = cursor_at(own, strides, 32 * line);
    for (uint bits = changes[line], pixel = 32 * line; bits != 0; bits >>= 1, ++pixel) {
      if ((bits & 1) != 0) pixels[next++] = src[here.offset];
      here = after(here, own, strides, pixel);
    }
  }
}

#define RUN (GROUP == 1 ? 32 : 1)  // the pixels that an item takes in one go

KERNEL unpack_bricks(global const ulong* restrict packed, global const brick* restrict bricks,
                     long2 strides, global BITS* restrict dst) {
  local uint changes[LINES];
  local int before[LINES + 2];
  const brick own = bricks[BLOCK];
  global const uint* const head = (global const uint*)(packed + own.start);
  FOR_ITEMS(line, LINES) {
    int earlier = popcount(head[line / 32] & BITS_BELOW(line));
    for (int word = 0; word < line / 32; ++word) earlier += popcount(head[word]);
    changes[line] = (head[line / 32] >> line % 32 & 1) != 0 ? head[HEAD_WORDS + earlier] : 0;
  }
  global const BITS* const pixels = (global const BITS*)(head + count_before(changes, before));
  const int count = pixels_of(own);
  FOR_ITEMS(run, (count + RUN - 1) / RUN) {
    int pixel = run * RUN;
    const uint bits = changes[pixel / 32];
    int latest = before[pixel / 32] + popcount(bits & BITS_BELOW(pixel)) - 1;
    cursor here = cursor_at(own, strides, pixel);
    for (int k = 0; k < RUN && pixel < count; ++k, ++pixel) {
      latest += bits >> pixel % 32 & 1;
      const int3 at = here.at;
      if (at.x >= own.from.x && at.x < own.to.x && at.y >= own.from.y && at.y < own.to.y &&
          at.z >= own.from.z && at.z < own.to.z) {
        dst[here.offset] = pixels[latest];
      }
      if (RUN > 1) here = after(here, own, strides, pixel);
    }
  }
}
