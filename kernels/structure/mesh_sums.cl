// Sums over the triangles of a mesh, for each block of them.

// Summed over all edges, this cancels if each is walked as often one way as the other.
INLINE uint edge_balance(uint from, uint to) {
  ulong mixed = (ulong)min(from, to) << 32 | max(from, to);
  mixed = (mixed ^ mixed >> 31) * 0x9E3779B97F4A7C15UL;
  mixed = (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15UL;
  const uint hash = (uint)(mixed >> 32) | 1;
  return from < to ? hash : from > to ? 0U - hash : 0;
}

// `sums` gets twice the area and six times the volume, in a unit that keeps products within a
// float's range; `checks` that unit's exponent, the balance, and the faces with unknown vertices.
KERNEL sum_triangles(global const float* restrict vertices, uint vertex_count, global const uint* restrict faces,
                     ulong face_count, global float2* restrict sums, global uint4* restrict checks) {
  local float2 group_sums[GROUP];
  local uint2 group_checks[GROUP];
  const ulong first = (ulong)BLOCK * FACE_BLOCK;
  const uint3 sample = min(vload3(first, faces), (uint3)(vertex_count - 1));
  const float3 sizes = fmax(fabs(vload3(sample.x, vertices)), fabs(vload3(sample.y, vertices)));
  const float size = fmax(fmax(sizes.x, sizes.y), sizes.z);
  const int exponent = size > 0 ? clamp(ilogb(size), -120, 120) : 0;
  const float scale = ldexp(1.0f, -exponent);
  const float base = vertices[0] * scale;
  float2 sum = (float2)(0), lost = (float2)(0);
  uint2 check = (uint2)(0);
  FOR_ITEMS(i, (int)min(face_count - first, (ulong)FACE_BLOCK)) {
    const uint3 face = vload3(first + i, faces);
    if (max(max(face.x, face.y), face.z) >= vertex_count) {
      ++check.y;
      continue;
    }
    check.x += edge_balance(face.x, face.y) + edge_balance(face.y, face.z) + edge_balance(face.z, face.x);
    const float3 a = vload3(face.x, vertices) * scale, b = vload3(face.y, vertices) * scale, c = vload3(face.z, vertices) * scale;
    const float3 normal = cross(b - a, c - a);
    const float heights = (a.x - base) + (b.x - base) + (c.x - base);
    const float2 added = (float2)(sqrt(dot(normal, normal)), normal.x * heights) - lost;
    const float2 next = sum + added;
    lost = (next - sum) - added;
    sum = next;
  }
  group_sums[ITEM] = sum;
  group_checks[ITEM] = check;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    SYNC_GROUP();
    if (ITEM < reach) {
      group_sums[ITEM] += group_sums[ITEM + reach];
      group_checks[ITEM] += group_checks[ITEM + reach];
    }
  }
  if (ITEM == 0) {
    sums[BLOCK] = group_sums[0];
    checks[BLOCK] = (uint4)(as_uint(exponent), group_checks[0], 0);
  }
}
