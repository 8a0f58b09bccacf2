// Adds a scalar in REAL arithmetic.

#define PARAMETERS , REAL scalar
#define APPLY(value) ROUND_TO(DST, (REAL)(value) + scalar)
