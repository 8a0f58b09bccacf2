// The steps of optical flow on one level. Follows flow_fields.cl.

// The symmetric tensor of each pixel: xx, xy and yy, and then xz, yz and zz.
KERNEL multiply_flow_gradients(int4 size, global const float* reference, global float* tensors) {
  const long n = pixels_of(size);
  FOR_PIXELS(at, size) {
    const long i = index_of(at, size);
    const float4 g = gradient_at(reference + i, size, at);
    global float* const t = tensors + i;
    t[0] = g.x * g.x, t[n] = g.x * g.y, t[2 * n] = g.y * g.y;
    if (AXES == 3) t[3 * n] = g.x * g.z, t[4 * n] = g.y * g.z, t[5 * n] = g.z * g.z;
  }
}

// The flow that fits a window best, a pixel from `flow` at most. Along an edge, or where the window
// is flat, damping keeps what the coarser levels found.
INLINE float4 fitted_flow(global const float* t, long n, float4 mean, float4 flow) {
  float4 x = (float4)(t[0], t[n], AXES == 3 ? t[3 * n] : 0, 0);
  float4 y = (float4)(x.y, t[2 * n], AXES == 3 ? t[4 * n] : 0, 0);
  float4 z = (float4)(x.z, y.z, AXES == 3 ? t[5 * n] : 0, 0);
  const float unit = 1 / (x.x + y.y + z.z + 1e-9f);
  const float4 rest = (mean - (x * flow.x + y * flow.y + z * flow.z)) * unit;
  x *= unit, y *= unit, z *= unit;
  x.x += 0.01f, y.y += 0.01f, z.z += 0.01f;
  const float4 yz = cross(y, z);
  const float4 step = (yz * rest.x + cross(z, x) * rest.y + cross(x, y) * rest.z) / dot(x, yz);
  return flow + fmin(fmax(step, (float4)(-1)), (float4)(1));
}

// If `solves`, takes the windows' means of the last step's `demands` to a new flow. If `goes_on`,
// leaves each pixel's next: its gradient, times the flow along that which would remove its mismatch.
KERNEL step_lucas_kanade(int4 size, global const float* restrict reference,
                         global const float* restrict moving, global const float* restrict tensors,
                         global float* restrict demands, global float* restrict flow, int solves,
                         int goes_on) {
  FOR_PIXELS(at, size) {
    const long i = index_of(at, size);
    float4 u = load_vector(flow + i, size);
    if (solves) {
      u = bounded(fitted_flow(tensors + i, pixels_of(size), load_vector(demands + i, size), u), size);
      store_vector(u, flow + i, size);
    }
    if (!goes_on) continue;
    const float4 g = gradient_at(reference + i, size, at);
    const float mismatch = reference[i] - warped_at(moving, size, at, u);
    store_vector(g * (dot_of(g, u) + (isfinite(mismatch) ? mismatch : 0)), demands + i, size);
  }
}

// The mismatch near the present flow as a linear function of the flow: a vector field of slopes,
// and then an image of constants. Both are 0 where nothing can be compared.
KERNEL linearize_flow_mismatch(int4 size, global const float* reference, global const float* moving,
                               global const float* flow, global float* mismatch) {
  FOR_PIXELS(at, size) {
    const long i = index_of(at, size);
    const float4 u = load_vector(flow + i, size);
    float4 rise = 0;
    float4 step = (float4)(1, 0, 0, 0);
    ROLLED for (int axis = 0; axis < AXES; ++axis, step = step.zxyw) {
      rise += step * (sample_at(moving, size, at, u + step) - sample_at(moving, size, at, u - step));
    }
    const float4 g = rise / 4 + gradient_at(reference + i, size, at) / 2;
    const float constant_part = warped_at(moving, size, at, u) - reference[i] - dot_of(g, u);
    const bool is_known = isfinite(constant_part);
    store_vector(is_known ? g : (float4)(0), mismatch + i, size);
    mismatch[AXES * pixels_of(size) + i] = is_known ? constant_part : 0;
  }
}

// Chambolle's step for the total variation of each component, whose dual is a vector field.
KERNEL step_flow_duals(int4 size, global const float* restrict flow, global float* restrict duals,
                       float tightness) {
  const long n = pixels_of(size);
  const float pace = 1 / (2 * AXES * tightness);
  FOR_PIXELS(at, size) {
    const long i = index_of(at, size);
    UNROLL for (int k = 0; k < AXES; ++k) {
      global const float* const u = flow + k * n + i;
      const float4 rise =
          pace * (float4)(u[at.x < size.x - 1] - *u, u[at.y < size.y - 1 ? size.x : 0] - *u,
                          AXES == 3 ? u[at.z < size.z - 1 ? plane_of(size) : 0] - *u : 0, 0);
      global float* const dual = duals + k * AXES * n + i;
      store_vector((load_vector(dual, size) + rise) * (1 / (1 + sqrt(dot_of(rise, rise)))), dual, size);
    }
  }
}

INLINE float divergence_at(global const float* field, int4 size, int4 at) {
  global const float* const x = field + (AXES - 1) * pixels_of(size);
  global const float* const y = field + (AXES - 2) * pixels_of(size);
  const float in_plane = *x - (at.x > 0 ? x[-1] : 0) + *y - (at.y > 0 ? y[-size.x] : 0);
  return AXES == 2 ? in_plane : in_plane + *field - (at.z > 0 ? field[-plane_of(size)] : 0);
}

// Moves the flow down the slope of the mismatch, by `pull` times that at most, and smooths it.
KERNEL step_flow_primal(int4 size, global const float* restrict mismatch,
                        global const float* restrict duals, global float* restrict flow, float pull,
                        float tightness) {
  const long n = pixels_of(size);
  FOR_PIXELS(at, size) {
    const long i = index_of(at, size);
    const float4 u = load_vector(flow + i, size);
    const float4 g = load_vector(mismatch + i, size);
    const float needed = (mismatch[AXES * n + i] + dot_of(g, u)) / (dot_of(g, g) + 1e-12f);
    const float4 smoothing = (float4)(divergence_at(duals + (AXES - 1) * AXES * n + i, size, at),
                                      divergence_at(duals + (AXES - 2) * AXES * n + i, size, at),
                                      AXES == 3 ? divergence_at(duals + i, size, at) : 0, 0);
    store_vector(bounded(u - g * fmin(fmax(needed, -pull), pull) + tightness * smoothing, size),
                 flow + i, size);
  }
}
