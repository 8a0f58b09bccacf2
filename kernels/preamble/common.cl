// Precedes every kernel file of the library. The host defines GROUP (the work-group size, a power
// of two), FOR_CPU, USES_DOUBLE, STRICT_ATOMICS and the file's own types ahead of it.
//
// A work-group owns a block of work, and its items share that with FOR_ITEMS. The same text thus
// gives coalesced access on a GPU, and a plain loop on a CPU, where GROUP is 1.

#if USES_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#if STRICT_ATOMICS  // the simulator cannot run an inlined function that returns a struct
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define OUTLINE static __attribute__((noinline))  // for what is long and has several callers
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")  // where unrolling would only cost the compiler time
#if GROUP < 64  // an item of a small group has too much work to unroll
#define UNROLL_ON_GPU
#define ROLLED_ON_GPU
#else
#define UNROLL_ON_GPU UNROLL
#define ROLLED_ON_GPU ROLLED
#endif

#if GROUP == 1
#define ITEM 0
#define SYNC_GROUP()
#define SYNC_GLOBAL()
#else
#define ITEM ((int)get_local_id(0))
#define SYNC_GROUP() barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_GLOBAL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
// Long work is cut into several launches. The offset of each counts groups, not items, because
// drivers keep it in 32 bits. So get_global_id() has no meaning here.
#define BLOCK ((uint)get_group_id(0) + (uint)get_global_offset(0))
#define FOR_ITEMS(i, count) for (int i = ITEM; i < (count); i += GROUP)

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

// Conversions to a type that the host defined, which saturate and turn NaN into 0.
#define TRUNCATE_TO(T, value) JOIN(TRUNCATE_, T##_IS_REAL)(T, value)
#define TRUNCATE_0(T, value) JOIN(JOIN(convert_, T), _sat)(ZERO_IF_NAN(value))
#define TRUNCATE_1(T, value) ((T)(value))
#define ROUND_TO(T, value) JOIN(ROUND_, T##_IS_REAL)(T, value)
#define ROUND_0(T, value) TRUNCATE_0(T, rint(value))
#define ROUND_1(T, value) ((T)(value))
#define ZERO_IF_NAN(value) ((value) == (value) ? (value) : 0)

// Several pixels that one aligned instruction loads or stores, as `bits`.
#define BITS_1 uchar
#define BITS_2 ushort
#define BITS_4 uint
#define BITS_8 uint2
#define BITS_16 uint4
#define PACK_OF(T, bytes)         \
  union {                         \
    JOIN(BITS_, bytes) bits;      \
    T at[(bytes) / sizeof(T)];    \
  }
#define LOAD_PACK(bytes, pixels, index) (((global const JOIN(BITS_, bytes)*)(pixels))[index])
#define STORE_PACK(bytes, pixels, index, pack) \
  (((global JOIN(BITS_, bytes)*)(pixels))[index] = (pack).bits)

#define SPREAD_QUAD(to, quad) \
  (to)[0] = (quad).s0, (to)[1] = (quad).s1, (to)[2] = (quad).s2, (to)[3] = (quad).s3

// Adds to a counter of 32-bit words, low word first, with the atomics that every device has.
#define DEFINE_WIDE_ADD(name, space, words)                             \
  INLINE void name(volatile space uint* counter, ulong amount) {        \
    UNROLL for (int word = 0; word < (words); ++word) {                 \
      const uint part = (uint)amount;                                   \
      amount >>= 32;                                                    \
      if (part != 0 && atomic_add(counter + word, part) > ~part) ++amount; \
    }                                                                   \
  }

// A word that other work-groups change meanwhile, in algorithms where a stale value does no harm.
// Hardware reads and writes a word whole; a simulator that looks for races needs true atomics.
// GLANCE may be served from a cache for ever, which makes a word that all items read cheap.
#if STRICT_ATOMICS
#define GLANCE(word) PEEK(word)
#define PEEK(word) atomic_or((word), 0U)
#define POKE(word, value) atomic_xchg((word), (value))
#else
#define GLANCE(word) (*(word))
#define PEEK(word) (*(volatile global uint*)(word))
#define POKE(word, value) (*(volatile global uint*)(word) = (value))
#endif

#define LOWEST_BIT(bits) (31 - (int)clz((bits) & (0U - (bits))))
#define LOW_BITS(count) (0xffffffffU >> (32 - (count)))  // for 1 to 32
