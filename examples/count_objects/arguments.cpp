#include "arguments.hpp"

#include "common/command_line.hpp"

std::variant<arguments, int> parse_arguments(int count, const char* const* words) {
  arguments asked;
  CLI::App app("Counts and measures the bright objects in a 2D or 3D image.", "count_objects");
  add_image_options(app, asked);
  app.add_flag("--profile", asked.profile,
               "Print the time of each kernel, and write a Perfetto trace");
  add_path(app, "--trace", asked.trace, "Profile, and put the trace here [IMAGE_trace.json]");

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }
  if (asked.profile && asked.trace.empty()) {
    arguments first = asked;
    if (!asked.images.empty()) first.image = asked.images.front();
    asked.trace = first.default_output("_trace.json");
  }
  return asked;
}
