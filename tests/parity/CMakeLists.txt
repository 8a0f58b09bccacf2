# clespan's half of `./run parity`, which also lists the rows.
add_executable(clespan_parity main.cpp)
target_link_libraries(clespan_parity PRIVATE clespan_test_rows)
