#include "outputs.hpp"

#include <cstdio>
#include <system_error>
#include <vector>

#include <clespan/base/file.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

struct named_file {
  std::string role;
  fs::path path;
};

/// Sees through links and other spellings, also of files that do not exist yet.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) ||
         (a.filename() == b.filename() &&
          fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), absent));
}

void require_writable(const fs::path& path) {
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (!fs::status_known(status)) cle::detail::fail_file("write", path, problem.value());
  const bool exists = fs::exists(status);
  if (exists && !fs::is_regular_file(status)) {
    throw cle::io_error("cannot write '" + path.string() + "': it is not a regular file");
  }
  if (exists && !cle::detail::open_file(std::fopen(path.string().c_str(), "r+b"))) {
    cle::detail::fail_file("write", path);
  }
  // Results are written beside their place and then renamed, so the folder must take a new file.
  fs::remove(cle::detail::claim_draft(exists ? fs::canonical(path) : path));
}

}  // namespace

void check_outputs(const arguments& asked) {
  std::vector<named_file> taken;
  if (!asked.image.empty()) taken.push_back({"the image", asked.image});
  for (const named_file& output : {named_file{"--labels", asked.labels},
                                   {"--csv", asked.csv},
                                   {"--preview", asked.preview},
                                   {"--trace", asked.trace}}) {
    if (output.path.empty()) continue;
    for (const named_file& other : taken) {
      if (same_file(output.path, other.path)) {
        throw cle::io_error(output.role + " would overwrite " + other.role + ", '" +
                            other.path.string() + "'");
      }
    }
    require_writable(output.path);
    taken.push_back(output);
  }
}
