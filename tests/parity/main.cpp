// clespan_parity FOLDER FAMILY...: reads the inputs that compare.py left in FOLDER, and leaves
// each case's result there. An array file is doubles: the rank, the extents, then the pixels.

#include <algorithm>
#include <cstring>
#include <exception>
#include <iostream>

#include <clespan/base/file.hpp>

#include "harness.hpp"

namespace {

template <class T, std::size_t Rank>
void load(cle::device_array<T, Rank>& array, const std::string& path) {
  const std::string bytes = cle::detail::read_file(path);
  std::vector<double> numbers(bytes.size() / sizeof(double));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  cle::shape<Rank> extents;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    extents[axis] = static_cast<std::size_t>(numbers.at(1 + axis));
  }
  array.resize(extents);
  cle::push<T>(std::span(numbers).subspan(1 + Rank), array);
}

}  // namespace

void parity::cases::save(const std::string& name, const std::vector<std::size_t>& extents,
                         const std::vector<double>& values) const {
  std::vector<double> numbers{static_cast<double>(extents.size())};
  numbers.insert(numbers.end(), extents.begin(), extents.end());
  numbers.insert(numbers.end(), values.begin(), values.end());
  cle::detail::write_file(
      folder_ + "/results/" + name,
      {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
}

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const std::string& folder = arguments.at(1);
  parity::images in;
  load(in.volume, folder + "/volume");
  load(in.other_volume, folder + "/other_volume");
  load(in.plane, folder + "/plane");
  load(in.other_plane, folder + "/other_plane");
  load(in.words, folder + "/words");
  load(in.mask, folder + "/mask");
  load(in.other_mask, folder + "/other_mask");
  load(in.plane_mask, folder + "/plane_mask");
  load(in.labels, folder + "/labels");
  for (const auto* known = parity::family::first(); known != nullptr; known = known->next) {
    if (std::ranges::count(arguments, known->name) > 0) known->run({in, folder});
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
