// What differs between systems and needs no device. It has no framework, so that a cross compiler
// can build it alone.

#include <algorithm>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include <clespan/base/environment.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/io/file.hpp>
#include <clespan/io/raw.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

void expect(bool holds, const char* claim) {
  if (!holds) throw std::runtime_error(std::string("it is false that ") + claim);
}

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class Action>
bool fails(const Action& action) {
  try {
    action();
  } catch (const cle::error&) {
    return true;
  }
  return false;
}

void check_replacing(const fs::path& folder) {
  const fs::path path = folder / u8"5 \u00b5m \u7d30\u80de.csv";
  cle::write_csv(path, std::vector<cle::csv_column>{{"area", {1.5}}});
  expect(contents(path).find("1.5") != std::string::npos, "a table is written");
  cle::require_writable(path);
  cle::write_file(path, "new\n\x1a");
  expect(contents(path) == "new\n\x1a", "a file is replaced, byte for byte");

  expect(fails([&] { cle::raw_sink<std::uint16_t>(path, {2, 2, 2}).commit(); }),
         "an unfinished sink is refused");
  fs::permissions(path, fs::perms::owner_read);
  expect(fails([&] { cle::write_file(path, "lost"); }), "a read-only file is refused");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  expect(contents(path) == "new\n\x1a", "a failure leaves the old file");
  expect(std::distance(fs::directory_iterator(folder), {}) == 1, "no draft is left");
}

void check_raw_files(const fs::path& folder) {
  cle::host_array<std::uint16_t, 3> pixels({3, 5, 7});
  for (std::uint16_t next = 0x0a00; std::uint16_t& pixel : pixels) pixel = next++;
  cle::raw_sink<std::uint16_t> sink(folder / u8"\u044f.raw", pixels.shape());
  sink.write({}, pixels.view());
  sink.commit();
  cle::host_array<std::uint16_t, 3> back(pixels.shape());
  cle::raw_source<std::uint16_t>(folder / u8"\u044f.raw", pixels.shape()).read({}, back.view());
  expect(std::equal(back.begin(), back.end(), pixels.begin()), "a raw file is read back");
}

}  // namespace

int main() try {
  const fs::path folder = fs::absolute(u8"\u03b1\u03b2 files");
  fs::remove_all(folder);
  fs::create_directory(folder);
  check_replacing(folder);
  check_raw_files(folder);
  fs::remove_all(folder);
  expect(cle::detail::environment("CLESPAN_TEST_LETTERS") == "\xc2\xb5\xd1\x8f",
         "a variable keeps its letters");
  std::cout << "all passed\n";
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
