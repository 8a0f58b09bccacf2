#pragma once

// What the programs do alike with an image that does not fit the device.

#include <cstddef>
#include <functional>
#include <vector>

#include <clespan/io/options.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/whole/process_group.hpp>

#include "image_arguments.hpp"
#include "progress_bar.hpp"

/// This process's devices. The first becomes the default, and is printed.
std::vector<clespan::device> choose_devices(const image_arguments& asked,
                                            const clespan::process_group& group);

/// Runs `analyse` within the budget, and returns false if the image does not fit. An estimate comes
/// first, so that a huge image is not read in vain: the bytes for a pixel of all arrays, and of the
/// widest.
bool try_whole(const image_arguments& asked, const clespan::image_info& image, std::size_t at_once,
               std::size_t widest, const std::function<void()>& analyse);

/// Options that show their progress, and that Ctrl-C cancels from now on.
clespan::tile_options options_for_tiles(const image_arguments& asked,
                                        const std::vector<clespan::device>& devices,
                                        progress_bar& bar);

/// Prints the most that will be kept in the scratch folder, and what is free there. Throws io_error
/// if there is no such folder.
void print_scratch(const image_arguments& asked, const clespan::image_info& image,
                   double bytes_per_pixel);

/// Lets only the first process speak. mpi::run() itself reports the others' failures.
void silence_other_ranks(const clespan::process_group& group);
