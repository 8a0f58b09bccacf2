// Statistics of a footprint that can be put together from those of its parts. Follows stencil.cl.
// A summary belongs to one pixel, and describes some pixels around it. Nothing is ever taken out
// of one, so sums do not cancel, and NaN reaches no further than the footprint.

#define STATISTIC_MINIMUM 0
#define STATISTIC_MAXIMUM 1
#define STATISTIC_MEAN 2
#define STATISTIC_VARIANCE 3
#define STATISTIC_DEVIATION 4
#define SPREAD(variance) (STATISTIC == STATISTIC_DEVIATION ? sqrt(variance) : (variance))

// `merge` adds the `added` pixels around `there` to the `held` ones around `here`. Their summary is
// in `parts`, unless they are one pixel, or all beyond the edge. They count `times`,
// which is above 1 only for the variance of a box.
#if STATISTIC <= STATISTIC_MAXIMUM

typedef SRC summary;
#define EMPTY_SUMMARY(centre) (centre)
#define FINISH(total, pixels) (total)

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added, int times) {
  const SRC part = added == 1 || there.filled ? pixel_at(in, there) : parts[there.offset];
  return extreme(total, part, STATISTIC == STATISTIC_MAXIMUM);
}

#elif STATISTIC == STATISTIC_MEAN

typedef WORK summary;
#define EMPTY_SUMMARY(centre) 0
#if WORK_IS_REAL
#define FINISH(total, pixels) unless_flat((total) / (WORK)(pixels), src[here.offset], last)

// Within the rounding of the additions, it is the pixel itself: a flat image stays flat.
INLINE WORK unless_flat(WORK mean, WORK centre, int additions) {
  const WORK epsilon = WORK_BYTES == 8 ? 0x1p-52f : 0x1p-23f;
  return fabs(mean - centre) < additions * epsilon * fabs(centre) ? centre : mean;
}
#else
#define FINISH(total, pixels) divide_exactly(total, pixels)

// A large sum would lose digits on its way to DST.
INLINE DST divide_exactly(long total, long pixels) {
  return (DST)(total / pixels) + (DST)(total % pixels) / (DST)pixels;
}
#endif

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added, int times) {
  if (there.filled) return total + in->work_fill * (WORK)added;
  return total + (added == 1 ? work_at(in, there) : parts[there.offset]);
}

#elif SKIPS_NAN

// As below, but the pixel itself may be missing: .s2 is the number that stands in for it, and .s3
// counts the numbers.
typedef JOIN(WORK, 4) summary;
#define EMPTY_SUMMARY(centre) (summary)(0)
#define FINISH(total, pixels) SPREAD((total).s1 / (total).s3)

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added, int times) {
  const WORK pixel = work_at(in, there);
  summary part = (summary)(0, 0, pixel, pixel == pixel ? (WORK)added : 0);
  if (added > 1 && !there.filled) part = parts[there.offset];
  if (part.s3 == 0) return total;
  if (total.s3 == 0) total.s2 = part.s2;
  const WORK count = part.s3 * times;
  const WORK gap = (part.s2 - total.s2) + part.s0 - total.s0;
  const WORK step = gap * (count / (total.s3 + count));
  return total + (summary)(step, part.s1 * times + gap * step * total.s3, 0, count);
}

#else

// The mean less the pixel itself, and the sum of squared distances from the mean. Merged by Chan's
// rule, these see only differences: a large offset costs no digits, and a flat image gives 0.
typedef JOIN(WORK, 2) summary;
#define EMPTY_SUMMARY(centre) (summary)(0)
#define FINISH(total, pixels) SPREAD((total).s1 / (WORK)(pixels))

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added, int times) {
  summary part = 0;
  if (added > 1 && !there.filled) part = parts[there.offset];
  const WORK gap = difference(in, there, here) + part.s0 - total.s0;
  const WORK step = gap * ((WORK)(added * times) / (WORK)(held + added * times));
  return total + (summary)(step, part.s1 * times + gap * step * (WORK)held);
}

#endif

// Merges the parts at the offsets taps[first] to taps[last - 1], of `added` pixels each, into
// `totals`, which hold `held` pixels so far. The pass that `finishes` writes dst instead.
KERNEL merge_summaries(STENCIL_PARAMETERS, global const int4* restrict taps, int first, int last,
                       global const summary* parts, ulong added, global summary* totals,
                       ulong held, int finishes) {
  FOR_CELLS(in, at) {
    const place here = {offset_of(in, at), false};
    summary total = EMPTY_SUMMARY(src[here.offset]);
    if (held > 0) total = totals[here.offset];
    ulong pixels = held;
    for (int i = first; i < last; ++i) {
      const int4 tap = taps[i];
      const place there = beside(in, at, tap.z, tap.y, tap.x);
      total = merge(in, total, here, pixels, parts, there, added, tap.w);
      pixels += added * tap.w;
    }
    if (finishes) {
      dst[here.offset] = FINISH(total, pixels);
    } else {
      totals[here.offset] = total;
    }
  }
}
