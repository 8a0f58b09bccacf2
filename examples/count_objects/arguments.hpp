#pragma once

#include <cstddef>
#include <filesystem>
#include <variant>

#include "common/image_arguments.hpp"

/// What the command line asks for.
struct arguments : image_arguments {
  float sigma = 2;
  std::size_t memory = 0;       ///< The most bytes on the device; 0 for no limit.
  std::filesystem::path trace;  ///< Set when profiling.
};

/// The arguments, or the status to exit with once help or an error has been printed.
std::variant<arguments, int> parse_arguments(int count, const char* const* words);
