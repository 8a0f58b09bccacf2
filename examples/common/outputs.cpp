#include "outputs.hpp"

#include <csignal>
#include <iostream>
#include <string_view>
#include <system_error>

#include <clespan/io/file.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

/// Sees through links and other spellings, also of files that do not exist yet.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) ||
         (a.filename() == b.filename() &&
          fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), absent));
}

/// The way from a store to something in it; empty if it is not there.
fs::path place_in(const fs::path& store, const fs::path& part) {
  std::error_code absent;
  if (!fs::is_directory(store, absent) || !fs::exists(part, absent)) return {};
  const fs::path way = fs::relative(part, store, absent);
  return way.empty() || *way.begin() == ".." ? fs::path() : way;
}

/// A store may get new files, and its labels may be replaced.
bool would_harm(const fs::path& output, const fs::path& input) {
  const fs::path inside = place_in(input, output);
  const bool is_labels = inside.parent_path() == "labels" && fs::is_directory(output);
  return same_file(output, input) || !place_in(output, input).empty() ||
         (!inside.empty() && !is_labels);
}

}  // namespace

void require_separate(const cle::image_info& image, const std::vector<named_file>& outputs) {
#ifdef SIGXFSZ
  // Any write past `ulimit -f` is then an error, which removes its draft.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
  std::vector<named_file> taken;
  taken.reserve(image.files.size() + outputs.size());
  for (const fs::path& file : image.files) taken.push_back({"the image", file});
  for (const named_file& output : outputs) {
    if (output.path.empty()) continue;
    for (const named_file& other : taken) {
      if (would_harm(output.path, other.path)) {
        throw cle::io_error(output.role + " would overwrite " + other.role + ", '" +
                            other.path.string() + "'");
      }
    }
    taken.push_back(output);
  }
}

void check_outputs(const image_arguments& asked, const cle::image_info& image,
                   const std::vector<named_file>& further) {
  std::vector<named_file> outputs{
      {"--labels", asked.labels}, {"--csv", asked.csv}, {"--preview", asked.preview}};
  outputs.insert(outputs.end(), further.begin(), further.end());
  for (const named_file& output : outputs) {
    if (!output.path.empty() && output.role != "--labels") cle::require_writable(output.path);
  }
  require_separate(image, outputs);
  cle::require_writable_image<std::uint8_t>(asked.preview, cle::shape{1, 1, 3}, {.axes = "YXS"});
  if (asked.labels.empty()) return;
  cle::require_writable_image<std::uint32_t>(asked.labels, image.shape,
                                             label_options(asked, image));
}

cle::image_write_options label_options(const image_arguments& asked, const cle::image_info& image) {
  cle::image_write_options options = cle::aligned_with(image);
  options.compression = asked.compression;
  return options;
}

void write_labels(const image_arguments& asked, const cle::device_array<std::uint32_t, 3>& labels,
                  const cle::image_info& image) {
  if (labels.extent(0) == 1) {
    cle::write_image(asked.labels, labels.slice(0, 0), label_options(asked, image));
  } else {
    cle::write_image(asked.labels, labels, label_options(asked, image));
  }
}

cle::voxel_spacing measuring_spacing(const cle::image_info& image) {
  return {image.shape[0] == 1 ? 1 : image.spacing[0], image.spacing[1], image.spacing[2]};
}

int report_failure(const char* program, const std::exception& failure) {
  std::string message = failure.what();
  constexpr std::string_view option = " .axes";
  if (const std::size_t found = message.rfind(option); found != std::string::npos) {
    message.replace(found, option.size(), " --axes");
  }
  std::cerr << program << ": " << message << '\n';
  return dynamic_cast<const cle::argument_error*>(&failure) != nullptr ? 2 : 1;
}
