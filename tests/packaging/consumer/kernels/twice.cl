kernel void twice(global uint* values) { values[get_global_id(0)] *= 2; }
