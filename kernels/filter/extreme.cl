// The minimum or maximum of SRC pixels of up to 4 bytes, in a CELL. It skips NaN.

#if SRC_IS_REAL
#define CELL float
#define NEUTRAL NAN
#define COMBINE(a, b) (IS_MAXIMUM ? fmax(a, b) : fmin(a, b))
#else
#if SRC_IS_SIGNED
#define CELL int
#define NEUTRAL (IS_MAXIMUM ? INT_MIN : INT_MAX)
#else
#define CELL uint
#define NEUTRAL (IS_MAXIMUM ? 0 : UINT_MAX)
#endif
#define COMBINE(a, b) (IS_MAXIMUM ? max(a, b) : min(a, b))
#endif
