clespan_add_test(tiled)
set_tests_properties(tiles/tiled PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread" LABELS threads)
# A GPU stages dense tiles too. These cases launch no kernel.
clespan_add_test_run(tiles/tiled:staged test_tiles_tiled ARGUMENTS [transfers] LABELS threads
                     ENVIRONMENT "POCL_DEVICES=pthread pthread" CLESPAN_KERNELS=gpu)
