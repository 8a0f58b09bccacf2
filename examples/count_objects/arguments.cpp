#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <cmath>

namespace {

/// A file named after the image, beside the other results or else in the current folder.
std::filesystem::path default_output(const arguments& asked, const std::string& ending) {
  const std::filesystem::path folder =
      (asked.labels.empty() ? asked.csv : asked.labels).parent_path();
  return folder / ((asked.image.empty() ? "nuclei" : asked.image.stem().string()) + ending);
}

}  // namespace

std::variant<arguments, int> parse_arguments(int count, const char* const* words) {
  arguments asked;
  bool profile = false;
  CLI::App app("Counts and measures the bright objects in a 2D or 3D image.", "count_objects");

  // An unset shell variable must not pass for an argument that was left out.
  const CLI::Validator given([](const std::string& word) { return word.empty() ? "is empty" : ""; },
                             "");
  const auto add_path = [&](const char* name, std::filesystem::path& path, const char* help) {
    const auto store = [&path](const std::string& word) { path = word; };
    app.add_option_function<std::string>(name, store, help)->type_name("FILE")->check(given);
  };
  const auto add_index = [&](const char* name, std::size_t& index, const char* help) {
    app.add_option(name, index, help)
        ->type_name("N")
        ->check(given)
        ->check(CLI::Range(0, 1'000'000'000).description(""));
  };
  add_path("image", asked.image, "A TIFF file; without it, a volume of nuclei is generated");
  app.add_option("--sigma", asked.sigma, "The blur before the threshold, in pixels")
      ->check(given)
      ->capture_default_str();
  add_index("--channel", asked.channel, "The channel, counted from 0");
  add_index("--time", asked.time, "The time point, counted from 0");
  add_index("--series", asked.series, "The image, in a file that holds several, counted from 0");
  add_path("--labels", asked.labels, "Write the objects' labels as a uint32 TIFF");
  add_path("--csv", asked.csv, "Write the objects' measurements as a table");
  add_path("--preview", asked.preview, "Where the PNG of outlines goes [IMAGE_preview.png]");
  app.add_option("--device", asked.device, "Part of a device's name, its index, gpu or cpu")
      ->type_name("NAME")
      ->check(given);
  app.add_flag("--profile", profile, "Print the time of each kernel, and write a Perfetto trace");
  add_path("--trace", asked.trace, "Profile, and put the trace here [IMAGE_trace.json]");

  try {
    app.parse(count, words);
    if (!std::isfinite(asked.sigma) || asked.sigma < 0) {
      throw CLI::ValidationError("--sigma", "must be a finite number, 0 or more");
    }
    if (asked.image.empty() && (asked.channel > 0 || asked.time > 0 || asked.series > 0)) {
      throw CLI::ValidationError("--channel, --time and --series need an image file");
    }
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }
  if (asked.preview.empty()) asked.preview = default_output(asked, "_preview.png");
  if (profile && asked.trace.empty()) asked.trace = default_output(asked, "_trace.json");
  return asked;
}
