// The stencil engine: shares an image's pixels among work-groups, and reads around each through
// the border. Follows border.cl. The host defines SRC, DST, and WORK for arithmetic.

typedef struct {
  global const SRC* pixels;
  int4 size;
  SRC fill;  // the constant of BORDER_CONSTANT, as a pixel and for arithmetic
  WORK work_fill;
} source;

// A work-group takes a tile of 2^shifts.w cells, 2^shifts.x of them along x and so on. A cell is a
// pixel, or the few that one item finds together.
#define STENCIL_PARAMETERS                                                                       \
  global const SRC *restrict src, global DST *restrict dst, int4 size, SRC fill, WORK work_fill, \
      int4 cells, int4 shifts, uint4 tiles

INLINE int4 tile_corner(uint4 tiles, int4 shifts) {
  const uint tile = BLOCK;
  const uint tile_row = tile / tiles.x;
  const uint tile_plane = tile_row / tiles.y;
  return (int4)((tile - tile_row * tiles.x) << shifts.x,
                (tile_row - tile_plane * tiles.y) << shifts.y, tile_plane << shifts.z, 0);
}

INLINE bool place_cell(int4* at, int cell, int4 corner, int4 shifts, int4 cells) {
  *at = corner + (int4)(cell & ((1 << shifts.x) - 1), (cell >> shifts.x) & ((1 << shifts.y) - 1),
                        cell >> (shifts.x + shifts.y), 0);
  return at->x < cells.x && at->y < cells.y && at->z < cells.z;
}

#define DECLARE_SOURCE(in)                                 \
  const source in##_itself = {src, size, fill, work_fill}; \
  const source* const in = &in##_itself

// Declares the source `in`, and runs the statement that follows for each cell `at`.
#define FOR_CELLS(in, at)                         \
  DECLARE_SOURCE(in);                             \
  const int4 corner = tile_corner(tiles, shifts); \
  int4 at;                                        \
  FOR_ITEMS(cell, 1 << shifts.w) if (place_cell(&at, cell, corner, shifts, cells))

INLINE ulong offset_of(const source* in, int4 at) {
  return ((ulong)(uint)at.z * (uint)in->size.y + (uint)at.y) * (uint)in->size.x + (uint)at.x;
}

// Kernels that read much for each pixel take cells of CELL_ROWS pixels above one another, which
// share the weights and the border along x.
#define CELL_ROWS 4
#define FOR_CELL_ROWS(k) UNROLL for (int k = 0; k < CELL_ROWS; ++k)
#define STORE_CELL(in, at, k, value) \
  FOR_CELL_ROWS(k) if (at.y + k < in->size.y) dst[offset_of(in, at + (int4)(0, k, 0, 0))] = (value)

// A pixel or the start of a row, after the border has been applied. The offset is always valid.
typedef struct {
  ulong offset;
  bool filled;
} place;

INLINE place row_at(const source* in, int z, int y) {
  const int4 start = (int4)(0, border_index(y, in->size.y), border_index(z, in->size.z), 0);
  const place row = {offset_of(in, start), IS_FILLED(y, in->size.y) || IS_FILLED(z, in->size.z)};
  return row;
}

INLINE place along(const source* in, place row, int x) {
  const place pixel = {row.offset + (uint)border_index(x, in->size.x),
                       row.filled || IS_FILLED(x, in->size.x)};
  return pixel;
}

INLINE place beside(const source* in, int4 at, int dz, int dy, int dx) {
  return along(in, row_at(in, at.z + dz, at.y + dy), at.x + dx);
}

INLINE SRC pixel_at(const source* in, place where) {
  const SRC value = in->pixels[where.offset];
  return where.filled ? in->fill : value;
}

// WORK is long where integers go in and come out; it then saturates.
#if WORK_IS_REAL
#define TO_WORK(value) ((WORK)(value))
#define PLUS(a, b) ((a) + (b))
#define MINUS(a, b) ((a) - (b))
#define TIMES_PLUS(a, b, c) ((a) * (b) + (c))
#else
#define TO_WORK(value) convert_long_sat(value)
#define PLUS(a, b) add_sat(a, b)
#define MINUS(a, b) sub_sat(a, b)
#define TIMES_PLUS(a, b, c) mad_sat(a, b, c)
#endif

INLINE WORK work_at(const source* in, place where) {
  const WORK value = TO_WORK(in->pixels[where.offset]);
  return where.filled ? in->work_fill : value;
}

// Wide integers are subtracted before they are converted, so that close ones stay apart.
INLINE WORK subtract(SRC a, SRC b) {
#if SRC_IS_REAL || SRC_BYTES < 4
  return (WORK)a - (WORK)b;
#else
  const WORK distance = TO_WORK(abs_diff(a, b));
  return a < b ? -distance : distance;
#endif
}

INLINE WORK difference(const source* in, place a, place b) {
  if (a.filled || b.filled) return MINUS(work_at(in, a), work_at(in, b));
  return subtract(in->pixels[a.offset], in->pixels[b.offset]);
}

// Extremes skip NaN.
INLINE SRC extreme(SRC a, SRC b, bool greatest) {
#if SRC_IS_REAL
  return greatest ? fmax(a, b) : fmin(a, b);
#else
  return greatest ? max(a, b) : min(a, b);
#endif
}

// The offsets around a pixel, without 0. reach.x, .y and .z are 1 for the axes that count, and
// reach.w is the most axes along which a neighbour may lie.
#define FOR_NEIGHBORS(reach, dz, dy, dx) \
  UNROLL for (int dz = -1; dz <= 1; ++dz) \
  UNROLL for (int dy = -1; dy <= 1; ++dy) \
  UNROLL for (int dx = -1; dx <= 1; ++dx) if (is_neighbor(reach, dz * dz, dy * dy, dx * dx))

INLINE bool is_neighbor(int4 reach, int z, int y, int x) {
  return z + y + x > 0 && z + y + x <= reach.w && z <= reach.z && y <= reach.y && x <= reach.x;
}

// Some kernels take a tile of TILE_WIDTH by GROUP / 4 pixels at a time, through local memory.
#define TILE_WIDTH 64
#define TILE_HEIGHT (GROUP / 4)

// Fills rows `first` to `end` - 1 of `tile` with VALUE_AT the pixels from `corner` on. An item keeps
// to one column, so that it applies the border along x once.
#define LOAD_TILE(tile, pitch, columns, first, end, corner, VALUE_AT)                       \
  {                                                                                         \
    const int parts = max(GROUP / (columns), 1);                                            \
    FOR_ITEMS(task, parts * (columns)) {                                                    \
      const int column = task % (columns);                                                  \
      const place top = along(in, row_at(in, (corner).z, 0), (corner).x + column);          \
      _Pragma("unroll 8") for (int row = (first) + task / (columns); row < (end); row += parts) { \
        const uint above = border_index((corner).y + row, size.y);                          \
        const place here = {top.offset + above * (uint)size.x,                              \
                            top.filled || IS_FILLED((corner).y + row, size.y)};             \
        (tile)[row * (pitch) + column] = VALUE_AT(in, here);                                \
      }                                                                                     \
    }                                                                                       \
  }
