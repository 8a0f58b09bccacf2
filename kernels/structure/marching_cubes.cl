// The surface on which an expression, the height, is 0. `inside` has a bit for each pixel whose
// height is above that, as bit_mask.cl has them. cube_cases.hpp describes the table.
//
// A pixel owns the cube that starts at it, and up to four vertices: on its edges along x, y and z,
// and within the cube. For 32 pixels, `owned` has a word for each kind of vertex, and `triangles`
// one for each binary digit of their cubes' numbers of triangles.

#define WITHIN_CUBE 3

typedef struct {
  int3 first;  // pixel
  uint4 rows;  // the word, and those at y + 1, z + 1 and both
  uint4 next_rows;  // likewise for x + 1
} cube_row;

INLINE cube_row load_cubes(global const uint* inside, int4 size, uint word) {
  cube_row cubes;
  const uint line = word / size.w;
  const int column = word - line * size.w;
  const int z = line / size.y;
  cubes.first = (int3)(32 * column, line - (uint)z * size.y, z);
  // Past the end the last pixel repeats, so that no edge there is crossed.
  const uint down = cubes.first.y + 1 < size.y ? size.w : 0;
  const uint deeper = z + 1 < size.z ? (uint)size.w * size.y : 0;
  global const uint* at = inside + word;
  cubes.rows = (uint4)(at[0], at[down], at[deeper], at[down + deeper]);
  cubes.next_rows = cubes.rows >> 1;
  if (column + 1 < size.w) {
    ++at;
    cubes.next_rows |= (uint4)(at[0], at[down], at[deeper], at[down + deeper]) << 31;
  } else {
    cubes.next_rows |= cubes.rows & 1U << (size.x - 1) % 32;
  }
  return cubes;
}

INLINE int3 corner_step(int corner) { return (int3)(corner & 1, corner >> 1 & 1, corner >> 2 & 1); }

INLINE EXPR height_at(int3 at, int4 size EXPR_PARAMETERS) {
  return EXPR_AT(((ulong)at.z * size.y + at.y) * size.x + at.x);
}

// Where a face has two inside corners that lie opposite, they are joined if the saddle of its
// bilinear interpolant is not below 0 (Nielson and Hamann 1991). Both its cubes compare the same products.
INLINE global const ushort* case_of(const cube_row* cubes, int bit, int4 size, global const ushort* table EXPR_PARAMETERS) {
  const uint4 pairs = (cubes->rows >> bit & 1U) | (cubes->next_rows >> bit & 1U) << 1;
  const uint corners = pairs.x | pairs.y << 2 | pairs.z << 4 | pairs.w << 6;
  const uint ambiguous = table[corners] & 63;
  uint number = table[corners] >> 6;
  if (ambiguous != 0) {
    EXPR heights[8];
    UNROLL for (int k = 0; k < 8; ++k) {
      heights[k] = height_at(cubes->first + (int3)(bit, 0, 0) + corner_step(k), size EXPR_ARGUMENTS);
    }
    UNROLL for (int face = 0; face < 6; ++face) {
      const int first = face % 2 << face / 2, u = 1 << (face / 2 + 1) % 3, v = 1 << (face / 2 + 2) % 3;
      const EXPR one = heights[first] * heights[first + u + v], other = heights[first + u] * heights[first + v];
      const uint joins = corners >> first & 1 ? one >= other : other >= one;
      number += (joins & ambiguous >> face) << popcount(ambiguous & ((1U << face) - 1));
    }
  }
  return table + 256 + CASE_LENGTH * number;
}

KERNEL count_surface(global const uint* restrict inside, int4 size, uint words, global const ushort* restrict table,
                     global uint4* restrict owned, global uint4* restrict triangles,
                     global uint* restrict vertex_counts, global uint* restrict triangle_counts EXPR_PARAMETERS) {
  FOR_ITEMS(item, WORD_BLOCK) {
    const uint word = BLOCK * WORD_BLOCK + item;
    if (word >= words) break;
    const cube_row cubes = load_cubes(inside, size, word);
    const uint4 rows = cubes.rows;
    uint4 vertices = (uint4)(rows.x ^ cubes.next_rows.x, rows.x ^ rows.y, rows.x ^ rows.z, 0);
    const uint4 differ = (rows ^ rows.x) | (cubes.next_rows ^ rows.x);
    const int whole = min(32, size.x - 1 - cubes.first.x);
    const bool has_cubes = whole > 0 && cubes.first.y + 1 < size.y && cubes.first.z + 1 < size.z;
    uint4 digits = (uint4)(0);
    uint count = 0;
    for (uint cut = has_cubes ? (differ.x | differ.y | differ.z | differ.w) & LOW_BITS(whole) : 0; cut != 0; cut &= cut - 1) {
      const int bit = LOWEST_BIT(cut);
      const uint head = *case_of(&cubes, bit, size, table EXPR_ARGUMENTS);
      digits |= ((uint4)(head, head >> 1, head >> 2, head >> 3) & 1U) << bit;
      vertices.w |= head >> 4 << bit;
      count += head & 15;
    }
    const uint4 each = popcount(vertices);
    owned[word] = vertices;
    triangles[word] = digits;
    vertex_counts[word] = each.x + each.y + each.z + each.w;
    triangle_counts[word] = count;
  }
}

// Vertices are in the order of their pixels, and then of their kinds.
INLINE uint vertex_number(global const uint4* owned, global const uint* starts, uint word, int bit, int kind) {
  const uint before = (1U << bit) - 1;
  const uint4 earlier_kinds = as_uint4((int4)(0, 1, 2, 3) < (int4)(kind));
  const uint4 each = popcount(owned[word] & ((uint4)(before) | (earlier_kinds & 1U << bit)));
  return starts[word] + each.x + each.y + each.z + each.w;
}

// Where the surface crosses an edge, from the edge's first pixel. It stays clear of both ends by
// more than rounding, so that no two vertices coincide.
INLINE float3 crossing(int3 at, int axis, int4 size EXPR_PARAMETERS) {
  const int3 step = corner_step(1 << axis);
  const EXPR here = height_at(at, size EXPR_ARGUMENTS);
  const EXPR drop = here - height_at(at + step, size EXPR_ARGUMENTS);
  const float share = isfinite(drop) ? here / drop : 0.5f;
  const float margin = max(0x1p-10f, 0x1p-21f * (axis == 0 ? at.x : axis == 1 ? at.y : at.z));
  return convert_float3(step) * clamp(share, margin, 1 - margin);
}

// On a GPU several items share a word, so that their stores lie close together.
KERNEL emit_surface(global const uint* restrict inside, int4 size, uint words, global const ushort* restrict table,
                    global const uint4* restrict owned, global const uint4* restrict triangles,
                    global const uint* restrict vertex_starts, global const uint* restrict triangle_starts,
                    int padding, float4 spacing, global float* restrict vertices, global uint* restrict faces EXPR_PARAMETERS) {
  FOR_ITEMS(item, WORD_BLOCK * WORD_SHARERS) {
    const uint word = BLOCK * WORD_BLOCK + item / WORD_SHARERS;
    if (word >= words) break;
    if (vertex_starts[word] == vertex_starts[word + 1] && triangle_starts[word] == triangle_starts[word + 1]) continue;
    const uint4 kinds = owned[word], digits = triangles[word];
    const uint cut = digits.x | digits.y | digits.z | digits.w;
    const uint share = UINT_MAX / LOW_BITS(WORD_SHARERS) << item % WORD_SHARERS;
    const cube_row cubes = load_cubes(inside, size, word);
    for (uint left = (kinds.x | kinds.y | kinds.z | cut) & share; left != 0; left &= left - 1) {
      const int bit = LOWEST_BIT(left);
      const int3 at = cubes.first + (int3)(bit, 0, 0);
      const float3 origin = convert_float3(at - (int3)(padding));
      ulong vertex = vertex_number(owned, vertex_starts, word, bit, 0);
      UNROLL for (int axis = 0; axis < 3; ++axis) {
        if (((axis == 0 ? kinds.x : axis == 1 ? kinds.y : kinds.z) >> bit & 1) == 0) continue;
        vstore3(((origin + crossing(at, axis, size EXPR_ARGUMENTS)) * spacing.xyz).zyx, vertex++, vertices);
      }
      if ((cut >> bit & 1) == 0) continue;

      global const ushort* const chosen = case_of(&cubes, bit, size, table EXPR_ARGUMENTS);
      const uint4 before = popcount(digits & ((1U << bit) - 1));
      global uint* out = faces + 3 * (ulong)(triangle_starts[word] + before.x + 2 * before.y + 4 * before.z + 8 * before.w);
      float4 rim = (float4)(0);  // the sum and count of the vertices around the one within the cube
      for (int k = 1; k <= (chosen[0] & 15); ++k) {
        const int triangle = chosen[k];
        UNROLL for (int shift = 0; shift < 15; shift += 5) {
          const int3 step = corner_step(triangle >> shift);
          const uint its_word = word + (step.z * (uint)size.y + step.y) * size.w + (bit + step.x) / 32;
          *out++ = vertex_number(owned, vertex_starts, its_word, (bit + step.x) % 32, triangle >> (shift + 3) & 3);
        }
        if ((triangle >> 3 & 3) != WITHIN_CUBE) continue;
        const int3 step = corner_step(triangle >> 5);
        rim += (float4)(convert_float3(step) + crossing(at + step, triangle >> 8 & 3, size EXPR_ARGUMENTS), 1);
      }
      if (rim.w > 0) vstore3(((origin + rim.xyz / rim.w) * spacing.xyz).zyx, vertex, vertices);
    }
  }
}
