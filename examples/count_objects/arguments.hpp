#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <variant>

/// What the command line asks for. An empty path means none.
struct arguments {
  std::filesystem::path image;
  std::size_t channel = 0;
  std::size_t time = 0;
  std::size_t series = 0;
  float sigma = 2;
  std::string device;
  std::filesystem::path labels;
  std::filesystem::path csv;
  std::filesystem::path preview;
  std::filesystem::path trace;  ///< Set when profiling.
};

/// The arguments, or the status to exit with once help or an error has been printed.
std::variant<arguments, int> parse_arguments(int count, const char* const* words);
