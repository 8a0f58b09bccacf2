#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

#include <clespan/base/host_array.hpp>

/// Writes a PNG of the slice with the most labelled pixels, with each object outlined, and returns
/// that slice's z. `brightness` gives the image's value at a position in row-major order.
std::size_t write_preview(const std::filesystem::path& path,
                          const clespan::host_array<std::uint32_t, 3>& labels,
                          const std::function<double(std::size_t)>& brightness);
