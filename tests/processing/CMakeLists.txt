clespan_add_test(profiler)
clespan_add_test(pipeline)
clespan_add_test(threads)
set_tests_properties(processing/threads PROPERTIES LABELS threads)

# PoCL shows two devices on request, which the choice between devices needs.
set(two_devices "POCL_DEVICES=pthread pthread")
clespan_add_test_run(processing/pipeline_two_devices test_processing_pipeline
                     ENVIRONMENT "${two_devices}" ARGUMENTS "*device*")
clespan_add_test_run(processing/profiler_two_devices test_processing_profiler
                     ENVIRONMENT "${two_devices}" ARGUMENTS "*refused")
