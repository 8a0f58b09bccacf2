clespan_add_test(base)
