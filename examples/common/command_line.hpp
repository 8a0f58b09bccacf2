#pragma once

#include <CLI/CLI.hpp>

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>

#include "image_arguments.hpp"

/// An unset shell variable must not pass for an argument that was left out.
inline CLI::Validator given() {
  return CLI::Validator([](const std::string& word) { return word.empty() ? "is empty" : ""; }, "");
}

inline void add_path(CLI::App& app, const char* name, std::filesystem::path& path,
                     const char* help) {
  const auto store = [&path](const std::string& word) { path = word; };
  app.add_option_function<std::string>(name, store, help)->type_name("FILE")->check(given());
}

template <class Index>
void add_index(CLI::App& app, const char* name, Index& index, const char* help) {
  app.add_option(name, index, help)
      ->type_name("N")
      ->check(given())
      ->check(CLI::Range(0, 1'000'000'000).description(""));
}

/// A real number that is finite and not negative.
inline void add_amount(CLI::App& app, const char* name, float& amount, const char* help) {
  const auto store = [name, &amount](float value) {
    if (!std::isfinite(value) || value < 0) {
      throw CLI::ValidationError(name, "must be a finite number, 0 or more");
    }
    amount = value;
  };
  app.add_option_function<float>(name, store, help)
      ->check(given())
      ->default_str((std::ostringstream() << amount).str());
}

inline void add_image_options(CLI::App& app, image_arguments& asked) {
  add_path(app, "image", asked.image, "A TIFF file; without it, nuclei are generated");
  add_index(app, "--channel", asked.channel, "The channel, counted from 0");
  add_index(app, "--time", asked.time, "The time point, counted from 0");
  add_index(app, "--series", asked.series,
            "The image, in a file that holds several, counted from 0");
  add_path(app, "--labels", asked.labels, "Write the objects' labels as a uint32 TIFF");
  add_path(app, "--csv", asked.csv, "Write the objects' measurements as a table");
  add_path(app, "--preview", asked.preview, "Where the PNG of outlines goes [IMAGE_preview.png]");
  app.add_option("--device", asked.device, "Part of a device's name, its index, gpu or cpu")
      ->type_name("NAME")
      ->check(given());
  app.final_callback([&asked] {
    if (asked.image.empty() && (asked.channel > 0 || asked.time > 0 || asked.series > 0)) {
      throw CLI::ValidationError("--channel, --time and --series need an image file");
    }
    if (asked.preview.empty()) asked.preview = asked.default_output("_preview.png");
  });
}
