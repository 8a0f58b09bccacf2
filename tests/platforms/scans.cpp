// The formats that need only zlib, which Debian has for mingw-w64 too.

#include <algorithm>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>

#include <clespan/io/image.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

int main() try {
  const fs::path folder = fs::absolute(u8"\u03b1\u03b2 scans");
  fs::remove_all(folder);
  fs::create_directory(folder);
  cle::host_array<std::uint16_t, 3> pixels({3, 5, 7});
  for (const char* ending : {".nii", ".nii.gz", ".nrrd", ".mha", ".mrc"}) {
    const fs::path path = (folder / u8"5 \u00b5m \u7d30\u80de") += ending;
    for (const int first : {0x0a00, 0x1a00}) {  // the second file replaces the first
      for (int next = first; std::uint16_t& pixel : pixels)
        pixel = static_cast<std::uint16_t>(next++);
      cle::write_image(path, pixels);
      if (!std::ranges::equal(cle::read_image<std::uint16_t>(path), pixels))
        throw std::runtime_error(std::string(ending) + " is not read back");
    }
  }
  fs::remove_all(folder);
  std::cout << "all passed\n";
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
