#pragma once

#include <filesystem>
#include <variant>

#include "common/image_arguments.hpp"

/// What the command line asks for.
struct arguments : image_arguments {
  std::filesystem::path trace;  ///< Where the profile goes.
  bool profile = false;

  [[nodiscard]] float blur() const { return sigma.value_or(diameter ? *diameter / 10 : 2); }
  /// The radius of the opening that finds the background, or 0.
  [[nodiscard]] float opening() const {
    return background.value_or(diameter ? 1.5F * *diameter : 0);
  }
};

/// The arguments, or the status to exit with once help or an error has been printed.
std::variant<arguments, int> parse_arguments(int count, const char* const* words);
