// 1 where a pixel is above the level, which NaN never is.

#define PARAMETERS , SRC level
#define APPLY(value) ((DST)((value) > level))
