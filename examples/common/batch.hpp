#pragma once

#include <functional>

#include <clespan/base/table.hpp>
#include <clespan/tiles/whole/process_group.hpp>

#include "image_arguments.hpp"

/// Analyses one image at one time point, writes the files that the arguments name, and returns a
/// row for each object.
using image_analysis = std::function<clespan::table(const image_arguments&)>;

/// Analyses each time point of each image that was asked for, and returns the exit status. Of
/// several, the rows go into one table, by default `usual_table`; one that fails is reported, and
/// the rest go on.
int analyse_all(const char* program, const image_arguments& asked, const char* usual_table,
                const image_analysis& analyse, const clespan::process_group& group = {});
