// Statistics of a footprint that can be put together from those of its parts. Follows stencil.cl.
// A summary belongs to one pixel, and describes some pixels around it. Nothing is ever taken out
// of one, so sums do not cancel, and NaN reaches no further than the footprint.

#define STATISTIC_MINIMUM 0
#define STATISTIC_MAXIMUM 1
#define STATISTIC_MEAN 2
#define STATISTIC_VARIANCE 3
#define STATISTIC_DEVIATION 4

// `merge` adds the `added` pixels around `there` to the `held` ones around `here`. Their summary is
// in `parts`, unless they are one pixel, or all beyond the edge.
#if STATISTIC <= STATISTIC_MAXIMUM

typedef SRC summary;
#define EMPTY_SUMMARY(centre) (centre)
#define FINISH(total, pixels) (total)

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added) {
  const SRC part = added == 1 || there.filled ? pixel_at(in, there) : parts[there.offset];
  return extreme(total, part, STATISTIC == STATISTIC_MAXIMUM);
}

#elif STATISTIC == STATISTIC_MEAN

typedef WORK summary;
#define EMPTY_SUMMARY(centre) 0
#define FINISH(total, pixels) ((DST)(total) / (DST)(pixels))

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added) {
  if (there.filled) return total + in->work_fill * (WORK)added;
  return total + (added == 1 ? work_at(in, there) : parts[there.offset]);
}

#else

// The mean less the pixel itself, and the sum of squared distances from the mean. Merged by Chan's
// rule, these see only differences: a large offset costs no digits, and a flat image gives 0.
typedef JOIN(WORK, 2) summary;
#define EMPTY_SUMMARY(centre) (summary)(0)
#if STATISTIC == STATISTIC_VARIANCE
#define FINISH(total, pixels) ((total).s1 / (WORK)(pixels))
#else
#define FINISH(total, pixels) sqrt((total).s1 / (WORK)(pixels))
#endif

INLINE summary merge(const source* in, summary total, place here, ulong held,
                     global const summary* parts, place there, ulong added) {
  summary part = 0;
  if (added > 1 && !there.filled) part = parts[there.offset];
  const WORK gap = difference(in, there, here) + part.s0 - total.s0;
  const WORK step = gap * ((WORK)added / (WORK)(held + added));
  return total + (summary)(step, part.s1 + gap * step * (WORK)held);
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
    for (int i = first; i < last; ++i, pixels += added) {
      const int4 tap = taps[i];
      total = merge(in, total, here, pixels, parts, beside(in, at, tap.z, tap.y, tap.x), added);
    }
    if (finishes) {
      dst[here.offset] = FINISH(total, pixels);
    } else {
      totals[here.offset] = total;
    }
  }
}
