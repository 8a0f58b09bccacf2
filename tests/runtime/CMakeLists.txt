set(two_devices "POCL_DEVICES=pthread pthread")

clespan_add_test(borrowing)

clespan_add_test(devices)
set_tests_properties(runtime/devices PROPERTIES ENVIRONMENT "${two_devices}")
clespan_add_test_run(runtime/second-device test_runtime_devices ARGUMENTS [second]
                     ENVIRONMENT "${two_devices}" CLESPAN_DEVICE=1)
clespan_add_test_run(runtime/unknown-device test_runtime_devices ARGUMENTS [unknown]
                     ENVIRONMENT CLESPAN_DEVICE=abacus)

clespan_add_test_run(runtime/address-limit test_runtime_devices ARGUMENTS [address-limit]
                     LABELS no_sanitizer)

clespan_add_test(streams)
# A GPU stages dense transfers too, on background threads.
clespan_add_test_run(runtime/streams-as-gpu test_runtime_streams LABELS threads
                     ENVIRONMENT "${two_devices}" CLESPAN_KERNELS=gpu)
