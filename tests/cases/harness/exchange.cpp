#include "exchange.hpp"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace cases {
namespace {

/// NumPy's name.
std::string dtype_of(cle::pixel_type type) {
  if (type == cle::pixel_type::float32) return "float32";
  return type == cle::pixel_type::float64 ? "float64" : std::string(cle::name_of(type));
}

}  // namespace

std::string listing_of(const description& row) {
  std::ostringstream line;
  line << R"({"family": )" << std::quoted(row.family) << R"(, "name": )" << std::quoted(row.name)
       << R"(, "rank": )" << row.rank << R"(, "inputs": )" << row.inputs.size()
       << R"(, "reference": )" << (row.reference != nullptr || row.pixel_reference != nullptr)
       << R"(, "python": )" << std::quoted(row.python) << R"(, "timed": )"
       << std::quoted(row.timed_python) << R"(, "differs": )" << std::quoted(row.difference)
       << R"(, "tolerance": )" << row.python_tolerance.value_or(row.tolerance) << "}";
  return line.str();
}

void save(const std::filesystem::path& path, const image& pixels, const format& form) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << dtype_of(form.type);
  for (std::size_t axis = form.rank == 0 ? 0 : 3 - form.rank; axis < 3; ++axis) {
    file << ' ' << pixels.extents[axis];
  }
  file << '\n';
  with_type(form.type, [&]<class T>(T) {
    const std::vector<T> typed(pixels.pixels.begin(), pixels.pixels.end());
    file.write(reinterpret_cast<const char*>(typed.data()),
               static_cast<std::streamsize>(typed.size() * sizeof(T)));
  });
  file.close();
}

image load(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  std::string line;
  std::getline(file, line);
  std::istringstream header(line);
  std::string dtype;
  header >> dtype;
  point extents{1, 1, 1};
  for (std::ptrdiff_t extent = 0; header >> extent;) extents = {extents[1], extents[2], extent};
  using enum cle::pixel_type;
  for (const auto type :
       {int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64}) {
    if (dtype_of(type) != dtype) continue;
    return with_type(type, [&]<class T>(T) {
      std::vector<T> typed(static_cast<std::size_t>(extents[0] * extents[1] * extents[2]));
      file.read(reinterpret_cast<char*>(typed.data()),
                static_cast<std::streamsize>(typed.size() * sizeof(T)));
      return image(extents, numbers(typed.begin(), typed.end()));
    });
  }
  throw std::invalid_argument(path.string() + " has pixels of type " + dtype);
}

}  // namespace cases
