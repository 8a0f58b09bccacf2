kernel void invert(global const uchar* src, global uchar* dst) {
  const size_t index = get_global_id(0);
  dst[index] = 255 - src[index];
}
