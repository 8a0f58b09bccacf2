#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

#include <clespan/base/host_array.hpp>

/// The size of a slice's preview. Small images grow by a whole factor, so that outlines hide
/// little; huge ones shrink.
clespan::shape<2> picture_shape(std::size_t height, std::size_t width);

/// Writes a PNG of a slice that already has that size, with each object outlined.
void write_picture(const std::filesystem::path& path, const clespan::host_array<double, 2>& values,
                   const clespan::host_array<std::uint32_t, 2>& objects);

/// Writes a PNG of the slice with the most labelled pixels, with each object outlined, and returns
/// that slice's z. `brightness` gives the image's value at a position in row-major order.
std::size_t write_preview(const std::filesystem::path& path,
                          const clespan::host_array<std::uint32_t, 3>& labels,
                          const std::function<double(std::size_t)>& brightness);
