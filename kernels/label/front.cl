// Octagonal growth. In each step, every open pixel beside a reached one takes the largest value of
// its reached neighbours, and is reached from then on. Box steps alternate with cross steps.
//
// A cell is 32 pixels of a row, as (reached bits, open bits). Cells are numbered with y fastest,
// then x, so that three of the nine rows around one are neighbours in memory. A step reads one
// plane of cells and writes the other, but only for the cells on its list. A cell that changes
// lists itself again, which brings the other plane up to date.

// The nine rows around a cell. Row 4 is its own.
#define FOR_ROWS(row) UNROLL for (int row = 0; row < 9; ++row)
#define DY(row) ((row) % 3 - 1)
#define DZ(row) ((row) / 3 - 1)

// Which of a row's pixels at x - 1, x and x + 1 are neighbours.
INLINE uint shape_of(int row, bool box) { return box || row == 4 ? 7 : row % 2 == 1 ? 2 : 0; }

// A span is a cell's bits between the nearest bit of the cell on either side: 34 in all.
INLINE ulong spread(ulong span, uint shape) {
  return shape == 7 ? span << 1 | span | span >> 1 : shape == 2 ? span : 0;
}

// One of the 27 cells around and including `cell`: three to a row.
INLINE uint cell_beside(uint cell, int which, int4 size) {
  const uint columns = (uint)DZ(which / 3) * size.w + (which % 3 - 1);
  return cell + DY(which / 3) + columns * size.y;
}

// What an item leaves for the items that label its cell's pixels.
typedef struct {
  ulong first_pixel[GROUP];
  uint reached[9][GROUP];
  uint reached_ends[GROUP];  // the two outer bits of each span
} surroundings;

// Takes a cell's step. Returns the pixels that it gains, and the cells around it that the next step
// may change.
INLINE uint2 step_cell(uint cell, bool box, global const uint2* before, global uint2* after,
                       int4 size, local surroundings* around) {
  const uint2 own = before[cell];
  const uint gained_before = own.x ^ after[cell].x;
  if ((own.y | gained_before) == 0) return (uint2)(0, 0);
  const uint strip = cell / size.y;
  const int y = cell - strip * size.y;
  const int z = strip / size.w;
  const int column = strip - (uint)z * size.w;
  const bool looks_left = column > 0 && ((own.y | gained_before) & 1) != 0;
  const bool looks_right = column + 1 < size.w && (own.y | gained_before) >> 31 != 0;

  ulong open[9];
  ulong touched = 0;
  uint ends = 0;
  FOR_ROWS(row) {
    const bool inside = (uint)(y + DY(row)) < (uint)size.y && (uint)(z + DZ(row)) < (uint)size.z;
    uint2 left = 0;
    uint2 middle = 0;
    uint2 right = 0;
    if (inside && looks_left) left = before[cell_beside(cell, 3 * row, size)];
    if (inside) middle = before[cell_beside(cell, 3 * row + 1, size)];
    if (inside && looks_right) right = before[cell_beside(cell, 3 * row + 2, size)];
    open[row] = left.y >> 31 | (ulong)middle.y << 1 | (ulong)(right.y & 1) << 33;
    touched |= spread(left.x >> 31 | (ulong)middle.x << 1 | (ulong)(right.x & 1) << 33,
                      shape_of(row, box));
    around->reached[row][ITEM] = middle.x;
    ends |= (left.x >> 31 | (right.x & 1) << 1) << (2 * row);
  }
  around->reached_ends[ITEM] = ends;
  around->first_pixel[ITEM] = ((ulong)z * size.y + y) * size.x + 32 * column;
  const uint gained = own.y & (uint)(touched >> 1);
  if ((gained | gained_before) == 0) return (uint2)(0, 0);
  after[cell] = own ^ gained;

  // What a box step gains has only spread to its faces when the next box step comes.
  const ulong front = (ulong)(box ? gained : gained | gained_before) << 1;
  uint next = gained != 0 ? 1U << 13 : 0;
  FOR_ROWS(row) {
    const ulong hit = spread(front, shape_of(row, !box)) & open[row];
    const uint cells = ((uint)hit & 1) | ((uint)(hit >> 1) != 0 ? 2 : 0) | (uint)(hit >> 33) << 2;
    next |= cells << (3 * row);
  }
  return (uint2)(gained, next);
}

// Those of the `wanted` cells that no other item has listed in this step.
INLINE uint claim_cells(uint cell, uint wanted, uint stamp, global uint* stamps, int4 size) {
  uint found[27];  // looked at afterwards, so that the atomics overlap
  UNROLL for (int which = 0; which < 27; ++which) {
    found[which] = stamp;
    if ((wanted >> which & 1) != 0) {
      found[which] = atomic_xchg(stamps + cell_beside(cell, which, size), stamp);
    }
  }
  uint claimed = 0;
  UNROLL for (int which = 0; which < 27; ++which) claimed |= (uint)(found[which] != stamp) << which;
  return claimed;
}

// It reads only pixels that were reached before this step, which nothing writes.
INLINE void label_pixel(int item, int x, bool box, local const surroundings* around, int4 size,
                        global uint* labels) {
  global uint* const pixel = labels + around->first_pixel[item] + x;
  const uint ends = around->reached_ends[item];
  uint largest = 0;
  FOR_ROWS(row) {
    if (shape_of(row, box) == 0) continue;
    const ulong span = (ends >> (2 * row) & 1) | (ulong)around->reached[row][item] << 1 |
                       (ulong)(ends >> (2 * row + 1) & 1) << 33;
    const uint sources = (uint)(span >> x) & shape_of(row, box);
    const long offset = ((long)DZ(row) * size.y + DY(row)) * size.x;
    UNROLL for (int dx = -1; dx <= 1; ++dx) {
      largest = max(largest, (sources >> (dx + 1) & 1) != 0 ? pixel[offset + dx] : 0);
    }
  }
  *pixel = largest;
}

// `progress` is three pairs (steps taken, cells listed). A launch reads the pair at `slot`, fills
// the next and clears the third, so the host can queue launches without knowing either number.
//
// All work-groups share one step. If the list is short, the first alone takes many steps instead.
KERNEL advance_front(global uint* labels, int4 size, uint cells, global uint2* planes,
                     global uint* stamps, global uint* lists, global uint* progress, int slot,
                     uint first_box_step, uint steps) {
  local surroundings around;
  local ushort gains[32 * GROUP];  // 32 times the item, plus x
  local uint totals;               // the cells that the group lists, over 16 bits of gains
  local uint list_start;
  global uint* const outcome = progress + (slot + 1) % 3 * 2;
  uint step = progress[2 * slot];
  // Until a box step has seen them, the first reached pixels may be anywhere.
  uint count = step <= first_box_step ? cells : progress[2 * slot + 1];
  const bool alone = count <= SHORT_LIST;
  const uint groups = get_num_groups(0);
  const uint share = alone ? SHORT_LIST : ((count - 1) / GROUP / groups + 1) * GROUP;
  const uint begin = min((ulong)BLOCK * share, (ulong)count);
  if (BLOCK > 0 && begin == count) return;
  if (ITEM == 0) totals = 0;
  SYNC_GROUP();

  for (int turns = alone ? STEPS_ALONE : 1; turns > 0 && count > 0 && step < steps; --turns) {
    const bool box = step % 2 == first_box_step;
    const ulong now = step % 2 == 0 ? 0 : cells;
    const ulong then = cells - now;
    const uint end = begin + min(share, count - begin);
    uint listed = 0;
    for (uint first = begin; first < end; first += GROUP) {
      uint cell = first + ITEM;
      uint gained = 0;
      uint claimed = 0;
      if (cell < end) {
        if (step > first_box_step) cell = lists[now + cell];
        const uint2 result = step_cell(cell, box, planes + now, planes + then, size, &around);
        gained = result.x;
        if (result.y != 0) claimed = claim_cells(cell, result.y, step + 1, stamps, size);
      }
      const uint amounts = popcount(claimed) << 16 | popcount(gained);
      const uint places = amounts != 0 ? atomic_add(&totals, amounts) : 0;
      for (uint at = places & 0xffff; gained != 0; gained &= gained - 1) {
        gains[at++] = 32 * ITEM + LOWEST_BIT(gained);
      }
      SYNC_GROUP();

      const uint more = totals >> 16;
      if (ITEM == 0 && more != 0) list_start = alone ? listed : atomic_add(outcome + 1, more);
      listed += more;
      FOR_ITEMS(i, (int)(totals & 0xffff)) {
        label_pixel(gains[i] / 32, gains[i] % 32, box, &around, size, labels);
      }
      SYNC_GROUP();

      if (ITEM == 0) totals = 0;
      for (uint at = places >> 16; claimed != 0; claimed &= claimed - 1) {
        lists[then + list_start + at++] = cell_beside(cell, LOWEST_BIT(claimed), size);
      }
#if GROUP > 1
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
    }
    ++step;
    count = step <= first_box_step ? cells : listed;
    if (count > SHORT_LIST) turns = 0;
  }

  if (BLOCK == 0 && ITEM == 0) {
    outcome[0] = step;
    if (alone) outcome[1] = count;
    progress[(slot + 2) % 3 * 2 + 1] = 0;
  }
}
