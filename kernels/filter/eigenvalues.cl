// Eigenvalues of small symmetric matrices of type WORK. A matrix with NaN has only NaN.

#if WORK_IS_REAL

typedef struct {
  WORK greatest;
  WORK middle;  // of two, the lesser
  WORK least;
} eigenvalues;

INLINE eigenvalues eigenvalues_2d(WORK xx, WORK yy, WORK xy) {
  const WORK mean = (xx + yy) / 2;
  const WORK spread = hypot((xx - yy) / 2, xy);
  const eigenvalues found = {mean + spread, mean - spread, mean - spread};
  return found;
}

// One Jacobi rotation, which clears the element between p and q. The third index is r.
INLINE void clear_element(WORK* pp, WORK* qq, WORK* pq, WORK* pr, WORK* qr) {
  if (*pq == 0) return;
  const WORK cotangent = (*qq - *pp) / (2 * *pq);
  const WORK tangent =
      copysign((WORK)1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
  const WORK cosine = rsqrt(tangent * tangent + 1);
  const WORK old_pr = *pr;
  *pp -= tangent * *pq;
  *qq += tangent * *pq;
  *pq = 0;
  *pr = cosine * (old_pr - tangent * *qr);
  *qr = cosine * (*qr + tangent * old_pr);
}

// The closed form would lose half the digits where two eigenvalues are close, as along a tube.
INLINE eigenvalues eigenvalues_3d(WORK xx, WORK yy, WORK zz, WORK xy, WORK xz, WORK yz) {
  for (int sweep = 0; sweep < (WORK_BYTES == 4 ? 4 : 6); ++sweep) {
    clear_element(&xx, &yy, &xy, &xz, &yz);
    clear_element(&xx, &zz, &xz, &xy, &yz);
    clear_element(&yy, &zz, &yz, &xy, &xz);
  }
  const WORK trace = xx + yy + zz;
  if (isnan(trace)) xx = yy = zz = trace;
  const WORK low = fmin(xx, yy);
  const WORK high = fmax(xx, yy);
  const eigenvalues found = {fmax(high, zz), fmax(low, fmin(high, zz)), fmin(low, zz)};
  return found;
}

#endif
