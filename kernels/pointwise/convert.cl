// Changes the pixel type: to nearest if ROUNDS, else toward zero.

#define PARAMETERS
#if ROUNDS && SRC_IS_REAL
#define APPLY(value) ROUND_TO(DST, value)
#else
#define APPLY(value) TRUNCATE_TO(DST, value)
#endif
