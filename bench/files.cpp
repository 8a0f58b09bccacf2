// clespan's half of files.py: `make FILE EDGE` writes the volume V as raw pixels, and each other
// command prints the median milliseconds of its work on a file, and a number to check.

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <clespan/io/file.hpp>
#include <clespan/io/image.hpp>

#include "inputs.hpp"

namespace {

template <class Work>
void report(const std::string& row, const Work& work) {
  using clock = std::chrono::steady_clock;
  std::size_t result = work();
  std::vector<double> times;
  for (double total = 0; times.size() < 3 || (times.size() < 11 && total < 1000);
       total += times.back()) {
    const auto start = clock::now();
    result = work();
    times.push_back(std::chrono::duration<double, std::milli>(clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::cout << row << '\t' << times[times.size() / 2] << '\t' << result << '\n';
}

void run(const std::string& command, const std::filesystem::path& path) {
  const std::string row = command + " " + path.filename().string();
  if (command == "table") {
    report(row, [&] { return bench::pipeline(cle::load<std::uint16_t>(path)).size(); });
  } else if (command == "load") {
    report(row, [&] {
      const auto volume = cle::load<std::uint16_t>(path);
      cle::default_device().default_stream().finish();
      return volume.size();
    });
  } else if (command == "read") {
    report(row, [&] { return cle::read_image<std::uint16_t>(path).size(); });
  } else {
    const auto volume = cle::load<std::uint16_t>(path.parent_path() / "plain.tif");
    const auto labels =
        cle::connected_component_labeling(cle::threshold_otsu(cle::gaussian_blur(volume, 2.0F)));
    const bool packs = path.stem() == "deflated_labels";
    report(row, [&] {
      std::filesystem::remove(path);
      cle::write_image(path, labels,
                       {packs ? cle::image_compression::deflate : cle::image_compression::usual});
      return std::filesystem::file_size(path);
    });
  }
}

}  // namespace

int main(int count, char** given) try {
  const std::vector<std::string> words(given + 1, given + count);
  if (words.at(0) == "make") {
    const std::size_t edge = std::stoul(words.at(2));
    const cle::shape<3> cube{edge, edge, edge};
    const auto pixels = bench::nuclei(cube, bench::spots_in(cube));
    cle::write_file(words[1], {reinterpret_cast<const char*>(pixels.data()), 2 * pixels.size()});
    return 0;
  }
  std::cerr << "device: " << cle::default_device() << '\n';
  for (std::size_t at = 0; at < words.size(); at += 2) run(words[at], words.at(at + 1));
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
