#pragma once

#include <clespan/tiles/whole/process_group.hpp>

#include "arguments.hpp"

/// Does all that the arguments ask for, and returns the exit status. In a group, the first process
/// writes the files.
int split_nuclei(const arguments& asked, const clespan::process_group& group = {});
