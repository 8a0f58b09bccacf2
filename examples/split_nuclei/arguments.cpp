#include "arguments.hpp"

#include "common/command_line.hpp"

std::variant<arguments, int> parse_arguments(int count, const char* const* words) {
  arguments asked;
  CLI::App app("Splits touching nuclei, measures them and counts their neighbours.",
               "split_nuclei");
  add_image_options(app, asked);
  app.get_option("--csv")->description("Where the table goes [IMAGE_nuclei.csv]");
  add_index(app, "--measure", asked.measure, "The channel to measure [the first other one]");
  add_amount(app, "--waist", asked.waist,
             "Split where the radius narrows by more than this, in pixels");
  add_amount(app, "--min-size", asked.min_size, "Drop specks of fewer pixels", 1'000'000'000'000);
  add_amount(app, "--reach", asked.reach,
             "Nuclei are neighbours if they touch after growing this far, in pixels [25]");
  add_amount(app, "--z-step", asked.z_step,
             "The distance between slices, in pixels; 0 takes the file's");
  app.add_flag("--keep-edges", asked.keep_edges, "Keep nuclei on any edge");
  app.add_flag("--keep-z-edges", asked.keep_z_edges, "Keep nuclei in the first or last slice");

  try {
    app.parse(count, words);
    if (asked.images.empty() && (asked.measure || asked.z_step > 0)) {
      throw CLI::ValidationError("--measure and --z-step need an image file");
    }
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }
  return asked;
}
