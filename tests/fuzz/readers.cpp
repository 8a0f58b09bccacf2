// Feeds the readers damaged files. Anything but an image or a clespan::error is a failure.
//
// An input is one or more files, each a line "@@NAME" and its bytes. The first name's first part is
// what is opened.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/environment.hpp>
#include <clespan/io/image.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

struct own_folder {
  own_folder() = default;
  own_folder(const own_folder&) = delete;
  own_folder& operator=(const own_folder&) = delete;
  ~own_folder() { fs::remove_all(path); }

  fs::path path =
      fs::temp_directory_path() / ("clespan-fuzz-" + std::to_string(std::random_device()()));
};

/// Returns the path to open, which is empty if the input has no file.
fs::path unpack(std::string_view input) {
  static const own_folder folder;
  fs::remove_all(folder.path);
  fs::path first;
  while (input.starts_with("@@") && input.find('\n') != std::string_view::npos) {
    const std::string_view name = input.substr(2, input.find('\n') - 2);
    input.remove_prefix(name.size() + 3);
    const std::string_view bytes = input.substr(0, input.find("\n@@"));
    input.remove_prefix(std::min(input.size(), bytes.size() + 1));
    if (name.empty() || name.starts_with('/') || name.find("..") != std::string_view::npos ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789./") !=
            std::string_view::npos) {
      break;
    }
    std::error_code ignored;
    fs::create_directories((folder.path / name).parent_path(), ignored);
    std::ofstream(folder.path / name, std::ios::binary) << bytes;
    if (first.empty()) first = folder.path / *fs::path(name).begin();
  }
  return first;
}

/// Whether it was an image.
bool try_to_read(std::string_view input) {
  const fs::path path = unpack(input);
  try {
    const cle::image_info info = cle::read_image_info(path);
    const cle::image_source<double> source(
        path, {info.channels - 1, info.time_points - 1, info.series - 1, info.levels - 1});
    // A small file may rightly describe a huge image, so only its corners are read.
    cle::shape<3> corner;
    cle::position<3> last;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      corner[axis] = std::min<std::size_t>(source.shape()[axis], 24);
      last[axis] = source.shape()[axis] - corner[axis];
    }
    cle::host_array<double, 3> pixels(corner);
    source.read(last, pixels.view());
    source.read({}, pixels.view());
    return true;
  } catch (const cle::error&) {
    return false;
  }
}

}  // namespace

#ifdef WITH_LIBFUZZER

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  try_to_read({bytes, count});
  return 0;
}

#else

namespace {

void mutate(std::string& input, std::mt19937& dice) {
  const std::size_t start = input.find('\n') + 1;
  if (input.size() <= start) return;
  const std::size_t at = start + (dice() % (input.size() - start));
  const std::vector<std::string> odd{
      "0", "-1", "9", "4294967296", "1e300", "\xFF\xFF\xFF\xFF", "\x7F", {"\0\0", 2}};
  const std::string& word = odd[dice() % odd.size()];
  switch (dice() % 8) {
    case 0:
      input.resize(at);
      break;
    case 1:
      input.insert(at, word);
      break;
    case 2:
      input.erase(at, 1 + (dice() % 8));
      break;
    case 3:
    case 4:
      input[at] = static_cast<char>(input[at] ^ (1 << (dice() % 8)));
      break;
    default:
      input.replace(at, word.size(), word);
  }
}

}  // namespace

/// The argument is the folder of seeds.
int main(int, char** words) try {
  if (!fs::is_directory(words[1])) return 4;
  const unsigned rounds = cle::detail::environment("CLESPAN_TEST_FULL").empty() ? 150 : 10'000;
  for (const auto& entry : fs::directory_iterator(words[1])) {
    const std::string seed = cle::detail::read_file(entry);
    std::cout << entry.path().filename().string() << std::flush;
    if (!try_to_read(seed)) throw std::runtime_error("the seed itself is no image");
    unsigned refused = 0;
    for (unsigned round = 0; round < rounds; ++round) {
      std::mt19937 dice(round);
      std::string input = seed;
      for (unsigned change = 0; change <= round % 3; ++change) mutate(input, dice);
      refused += try_to_read(input) ? 0U : 1U;
    }
    std::cout << ": " << refused << " of " << rounds << " refused\n";
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << '\n' << failure.what() << '\n';
  return 1;
}

#endif
