kernel void answer(global int* dst) { *dst = product(6, 7); }
