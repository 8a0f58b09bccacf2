#pragma once

// What the programs hand to peer.py.

#include <filesystem>
#include <string>

#include "cases/row.hpp"

namespace cases {

/// One line of JSON.
std::string listing_of(const description& row);

/// An array file is a line with the pixel type and the extents, and then the pixels.
void save(const std::filesystem::path& path, const image& pixels, const format& form);
image load(const std::filesystem::path& path);

}  // namespace cases
