#include "batch.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include <clespan/io/csv.hpp>
#include <clespan/io/file.hpp>
#include <clespan/tiles/options.hpp>

#include "folders.hpp"
#include "input.hpp"
#include "outputs.hpp"
#include "progress_bar.hpp"

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

struct job {
  fs::path image;
  std::size_t time;
  std::string name;  // of its outputs
};

/// An image that cannot be opened is one job, which will fail with the cause.
std::vector<job> list_jobs(const image_arguments& asked, const std::vector<fs::path>& images) {
  std::vector<job> jobs;
  std::set<std::string> names;
  image_arguments one = asked;
  for (const fs::path& image : images) {
    one.image = image;
    std::size_t times = 1;
    try {
      if (!asked.time) times = read_info(one).time_points;
    } catch (const cle::error&) {
      times = 1;
    }
    const std::string stem = one.default_output("").filename().string();
    std::string name = stem;
    for (int twin = 2; !names.insert(name).second; ++twin) name = stem + '_' + std::to_string(twin);
    for (std::size_t time = 0; time < times; ++time) {
      jobs.push_back({image, asked.time.value_or(time),
                      times > 1 ? name + "_t" + std::to_string(time) : name});
    }
  }
  return jobs;
}

bool names_a_folder(const fs::path& path) {
  return !path.has_extension() || (fs::is_directory(path) && path.extension() != ".zarr");
}

/// One job's file for an output: in it if it is a folder, and else beside it.
fs::path output_of(const job& each, const fs::path& output, const std::string& ending) {
  if (names_a_folder(output)) return output / (each.name + ending);
  const fs::path stem = (output.extension() == ".gz" ? output.stem() : output).stem();
  return output.parent_path() / (stem.string() + '_' + each.name +
                                 output.filename().string().substr(stem.string().size()));
}

image_arguments arguments_of(const job& each, const image_arguments& all, bool has_own_preview) {
  image_arguments one = all;
  one.image = each.image;
  one.time = each.time;
  one.is_one_of_many = true;
  one.csv.clear();
  if (!all.labels.empty()) one.labels = output_of(each, all.labels, ".tif");
  one.preview = has_own_preview ? output_of(each, all.preview, "_preview.png")
                                : all.csv.parent_path() / (each.name + "_preview.png");
  return one;
}

/// Nothing is written if one job's output is another's image or output.
void check_batch_outputs(const image_arguments& all, const std::vector<image_arguments>& jobs) {
  std::set<fs::path> images;
  for (const image_arguments& one : jobs) images.insert(fs::weakly_canonical(one.image));
  std::set<fs::path> outputs;
  const auto claim = [&](const std::string& role, const fs::path& output) {
    if (output.empty()) return;
    const fs::path place = fs::weakly_canonical(fs::absolute(output));
    if (images.contains(place) || !outputs.insert(place).second) {
      throw cle::io_error(role + " would overwrite " +
                          (images.contains(place) ? "the image" : "another output") + ", '" +
                          output.string() + "'");
    }
  };
  claim("--csv", all.csv);
  for (const image_arguments& one : jobs) {
    claim("--labels", one.labels);
    claim("--preview", one.preview);
  }
  cle::require_writable(all.csv);
  for (const fs::path& output : {all.labels, all.preview}) {
    if (!output.empty() && names_a_folder(output)) fs::create_directories(output);
  }
}

/// While it lives, what a single analysis would print goes nowhere.
class quiet_output {
 public:
  quiet_output() { std::cout.setstate(std::ios::failbit); }
  quiet_output(const quiet_output&) = delete;
  quiet_output(quiet_output&&) = delete;
  quiet_output& operator=(const quiet_output&) = delete;
  quiet_output& operator=(quiet_output&&) = delete;
  ~quiet_output() { std::cout.clear(usual_); }

 private:
  std::ios::iostate usual_ = std::cout.rdstate();
};

int analyse_jobs(const char* program, const std::vector<image_arguments>& jobs, const fs::path& csv,
                 const image_analysis& analyse, const cle::process_group& group) {
  cle::table all;
  std::size_t done = 0;
  std::size_t failed = 0;
  progress_bar bar;
  for (const image_arguments& one : jobs) {
    bar.show(static_cast<double>(done++) / static_cast<double>(jobs.size()));
    const std::u8string name = one.image.u8string();
    try {
      cle::table rows = [&] {
        const quiet_output quiet;
        return analyse(one);
      }();
      all.append(rows.tag("time", static_cast<double>(one.time.value_or(0)))
                     .tag("file", std::string(name.begin(), name.end())));
      bar.clear();
      std::cout << one.image.string() << ", time " << one.time.value_or(0) << ": " << rows.rows()
                << " objects\n"
                << std::flush;
    } catch (const cle::cancelled&) {
      throw;
    } catch (const std::exception& failure) {
      if (group.size() > 1) throw;  // the other ranks cannot go on alone
      bar.clear();
      report_failure((std::string(program) + ": " + one.image.string()).c_str(), failure);
      ++failed;
    }
  }
  bar.clear();
  if (failed < done) {
    if (group.rank() == 0) cle::write_csv(csv, all);
    std::cout << "objects: " << all.rows() << "\ntable: " << csv.string() << '\n';
  }
  if (failed > 0) std::cerr << program << ": " << failed << " of " << done << " images failed\n";
  return failed > 0 ? 1 : 0;
}

}  // namespace

int analyse_all(const char* program, const image_arguments& asked, const char* usual_table,
                const image_analysis& analyse, const cle::process_group& group) {
  std::vector<fs::path> images;
  for (const fs::path& path : asked.images) {
    const std::vector<fs::path> own = images_of(path, asked.folders);
    images.insert(images.end(), own.begin(), own.end());
  }
  const std::vector<job> jobs = list_jobs(asked, images);
  image_arguments all = asked;
  if (jobs.size() <= 1 && images == asked.images) {
    if (!jobs.empty()) all.image = jobs.front().image;
    if (all.preview.empty()) all.preview = all.default_output("_preview.png");
    analyse(all);
    return 0;
  }
  if (all.csv.empty()) all.csv = usual_table;
  std::vector<image_arguments> each;
  each.reserve(jobs.size());
  for (const job& next : jobs) each.push_back(arguments_of(next, all, !asked.preview.empty()));
  if (group.rank() == 0) check_batch_outputs(all, each);
  std::cout << "images: " << images.size() << ", with " << jobs.size() << " time points in all\n";
  return analyse_jobs(program, each, all.csv, analyse, group);
}
