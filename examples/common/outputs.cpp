#include "outputs.hpp"

#include <csignal>
#include <iostream>
#include <system_error>

#include <clespan/io/file.hpp>
#include <clespan/io/tiff.hpp>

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

}  // namespace

void check_outputs(const image_arguments& asked, const std::vector<named_file>& further) {
#ifdef SIGXFSZ
  // Any write past `ulimit -f` is then an error, which removes its draft.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
  std::vector<named_file> outputs{
      {"--labels", asked.labels}, {"--csv", asked.csv}, {"--preview", asked.preview}};
  outputs.insert(outputs.end(), further.begin(), further.end());
  std::vector<named_file> taken;
  if (!asked.image.empty()) taken.push_back({"the image", asked.image});
  for (const named_file& output : outputs) {
    if (output.path.empty()) continue;
    for (const named_file& other : taken) {
      if (same_file(output.path, other.path)) {
        throw cle::io_error(output.role + " would overwrite " + other.role + ", '" +
                            other.path.string() + "'");
      }
    }
    cle::require_writable(output.path);
    taken.push_back(output);
  }
}

cle::tiff_write_options spacing_of(const cle::tiff_info& image) {
  return {.spacing = image.spacing, .unit = image.unit};
}

void write_labels(const std::filesystem::path& path,
                  const cle::host_array<std::uint32_t, 3>& labels, const cle::tiff_info& image) {
  if (labels.extent(0) == 1) {
    cle::write_tiff(path, cle::submdspan(labels.view(), 0, cle::full_extent, cle::full_extent),
                    spacing_of(image));
  } else {
    cle::write_tiff(path, labels, spacing_of(image));
  }
}

cle::voxel_spacing measuring_spacing(const cle::tiff_info& image) {
  return {image.shape[0] == 1 ? 1 : image.spacing[0], image.spacing[1], image.spacing[2]};
}

int report_failure(const char* program, const std::exception& failure) {
  std::cerr << program << ": " << failure.what() << '\n';
  return dynamic_cast<const cle::argument_error*>(&failure) != nullptr ? 2 : 1;
}
