#pragma once

#include <cstddef>
#include <vector>

#include <clespan/base/table.hpp>
#include <clespan/io/options.hpp>
#include <clespan/tiles/whole/process_group.hpp>

#include "arguments.hpp"
#include "common/stopwatch.hpp"

/// What is left to tell once the files are written.
struct summary {
  clespan::table rows;
  std::size_t preview_slice = 0;
};

/// Analyses the image without ever holding all of it or of its labels. `image.type` is that of the
/// pixels to analyse.
summary analyse_in_tiles(const arguments& asked, const clespan::image_info& image,
                         const std::vector<clespan::device>& devices,
                         const clespan::process_group& group, stopwatch& watch);
