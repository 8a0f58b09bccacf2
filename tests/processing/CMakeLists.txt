clespan_add_test(profiler)
