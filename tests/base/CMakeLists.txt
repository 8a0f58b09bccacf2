clespan_add_test(base)
clespan_add_test(table)
