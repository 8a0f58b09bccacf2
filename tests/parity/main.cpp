// clespan's half of compare.py.
//
//   clespan_parity list             describes the rows
//   clespan_parity FOLDER NAME...   leaves the inputs and result of the k-th of those rows in
//                                   FOLDER/k, using FOLDER/photograph<rank> where that exists

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "cases/harness/exchange.hpp"
#include "cases/harness/trial.hpp"

namespace {

void run_row(const cases::description& row, const std::filesystem::path& results) {
  cases::scene where = cases::small_scene(row.rank);
  cases::image photograph;
  const auto real = results.parent_path() / ("photograph" + std::to_string(row.rank));
  if (std::filesystem::exists(real)) {
    photograph = cases::load(real);
    where = {row.rank, photograph.extents, 0, &photograph};
  }
  const cases::trial attempt(row, where, 0);
  std::filesystem::create_directory(results);
  for (std::size_t k = 0; k < attempt.inputs.size(); ++k) {
    cases::save(results / std::to_string(k), attempt.inputs[k], attempt.formats[k]);
  }
  const cases::array result = attempt.run();
  cases::save(results / "result", result.pulled(), result.form());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const auto rows = cases::selected_rows();
  if (arguments.at(1) == "list") {
    for (const auto* row : rows) std::cout << cases::listing_of(*row) << '\n';
  }
  for (std::size_t k = 2; k < arguments.size(); ++k) {
    const auto row = std::ranges::find(rows, arguments[k], &cases::description::name);
    if (row == rows.end()) throw std::invalid_argument("no row is named " + arguments[k]);
    try {
      run_row(**row, std::filesystem::path(arguments[1]) / std::to_string(k - 2));
    } catch (const cle::error& failure) {
      std::cerr << arguments[k] << ": " << failure.what() << '\n';
    }
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
