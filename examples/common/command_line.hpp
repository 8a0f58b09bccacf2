#pragma once

#include <CLI/CLI.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "image_arguments.hpp"

/// An unset shell variable must not pass for an argument that was left out.
inline CLI::Validator given() {
  return CLI::Validator([](const std::string& word) { return word.empty() ? "is empty" : ""; }, "");
}

inline CLI::Option* add_path(CLI::App& app, const char* name, std::filesystem::path& path,
                             const char* help) {
  const auto store = [&path](const std::string& word) { path = word; };
  return app.add_option_function<std::string>(name, store, help)->type_name("FILE")->check(given());
}

template <class Index>
void add_index(CLI::App& app, const char* name, Index& index, const char* help) {
  app.add_option(name, index, help)
      ->type_name("N")
      ->check(given())
      ->check(CLI::Range(0, 1'000'000'000).description(""));
}

/// A real number from 0 to `most`.
template <class Amount>
CLI::Option* add_amount(CLI::App& app, const char* name, Amount& amount, const char* help,
                        std::int64_t most = 1'000'000) {
  const auto store = [name, most, &amount](float value) {
    if (std::isnan(value) || value < 0 || value > static_cast<float>(most)) {
      throw CLI::ValidationError(name, "must be a number from 0 to " + std::to_string(most));
    }
    amount = value;
  };
  return app.add_option_function<float>(name, store, help)->check(given());
}

inline void add_part_options(CLI::App& app, image_arguments& asked) {
  add_index(app, "--series", asked.series,
            "The image, in a file that holds several, counted from 0");
  add_index(app, "--level", asked.level, "The level of a pyramid; 0 has the full size");
  app.add_option("--axes", asked.axes, "The file's axes, such as ZCYX, whatever it says itself")
      ->type_name("LETTERS")
      ->check(given());
}

inline void add_compression(CLI::App& app, clespan::image_compression& compression) {
  using enum clespan::image_compression;
  static const std::map<std::string, clespan::image_compression> names{
      {"none", none}, {"deflate", deflate}, {"zstd", zstd}, {"blosc", blosc}};
  const auto store = [&compression](const std::string& name) { compression = names.at(name); };
  app.add_option_function<std::string>("--compression", store,
                                       "Of the image that is written [the format's usual]")
      ->check(CLI::IsMember(names));
}

inline void add_method_options(CLI::App& app, image_arguments& asked) {
  add_amount(app, "--diameter", asked.diameter, "The width of a typical object, in pixels")
      ->check(CLI::PositiveNumber.description(""));
  add_amount(app, "--sigma", asked.sigma, "The blur before the threshold, in pixels");
  add_amount(app, "--background", asked.background,
             "Take away what is wider than twice this many pixels; 0 takes nothing");
  app.add_flag("--dark", asked.dark, "The objects are darker than their background");

  using enum clespan::threshold_method;
  static const std::map<std::string, clespan::threshold_method> methods{
      {"otsu", otsu}, {"li", li}, {"triangle", triangle}, {"isodata", isodata}, {"yen", yen}};
  const auto store_threshold = [&asked](const std::string& word) {
    double level = 0;
    if (methods.contains(word)) {
      asked.method = methods.at(word);
    } else if (CLI::detail::lexical_cast(word, level) && std::isfinite(level)) {
      asked.level_given = level;
    } else {
      throw CLI::ValidationError("--threshold",
                                 "must be a number, otsu, li, triangle, isodata or yen");
    }
  };
  app.add_option_function<std::string>("--threshold", store_threshold,
                                       "An intensity, or otsu, li, triangle, isodata or yen")
      ->check(given());

  const auto store_properties = [&asked](const std::vector<std::string>& names) {
    try {
      for (const std::string& name : names)
        asked.properties.push_back(clespan::property_named(name));
    } catch (const clespan::argument_error& unknown) {
      throw CLI::ValidationError("--properties", unknown.what());
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--properties", store_properties, "Further columns, as in solidity,median_intensity")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
}

inline void add_image_options(CLI::App& app, image_arguments& asked) {
  const auto store = [&asked](const std::vector<std::string>& words) {
    asked.images.assign(words.begin(), words.end());
  };
  app.add_option_function<std::vector<std::string>>(
         "images", store, "Files, Zarr stores or folders; without any, nuclei are generated")
      ->type_name("FILE")
      ->check(given());
  CLI::Option* const stack = app.add_flag_callback(
      "--stack", [&asked] { asked.folders = folder_meaning::stack; },
      "A folder's files are the slices of one image");
  app.add_flag_callback(
         "--each", [&asked] { asked.folders = folder_meaning::separate; },
         "A folder's files are separate images")
      ->excludes(stack);
  add_method_options(app, asked);
  add_index(app, "--channel", asked.channel,
            "The channel, counted from 0 [0, or the brightness of RGB]");
  add_index(app, "--time", asked.time, "The time point, counted from 0 [all]");
  add_part_options(app, asked);
  add_path(app, "--labels", asked.labels,
           "Write the objects' labels, in the format of the name's ending");
  add_compression(app, asked.compression);
  add_path(app, "--csv", asked.csv, "Write the objects' measurements as a table");
  add_path(app, "--preview", asked.preview, "Where the PNG of outlines goes [IMAGE_preview.png]");
  app.add_option("--device", asked.device, "Part of a device's name, its index, gpu or cpu")
      ->type_name("NAME")
      ->check(given());
  app.add_option("--memory", asked.memory, "The most device memory to use, such as 512K, 8M or 2G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::size_t{1}, SIZE_MAX / 2).description(""))
      ->type_name("SIZE");
  add_path(app, "--scratch", asked.scratch,
           "Where tiles keep their intermediate volumes [the temporary folder]");
  app.final_callback([&asked] {
    const bool picks_a_part = asked.channel.value_or(0) > 0 || asked.time > 0 || asked.series > 0 ||
                              asked.level > 0 || !asked.axes.empty();
    if (asked.images.empty() && picks_a_part) {
      throw CLI::ValidationError(
          "--channel, --time, --series, --level and --axes need an image file");
    }
  });
}
