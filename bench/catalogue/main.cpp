// clespan's half of compare.py, which describes the requests and replies.
//
//   prepare FOLDER EDGE NAMES   writes the inputs of the rows that match NAMES, as
//   FOLDER/<name>.<k>,
//                               and describes those rows in FOLDER/rows
//   serve FOLDER                answers requests about them

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "cases/harness/exchange.hpp"
#include "cases/harness/trial.hpp"

namespace {

using std::filesystem::path;

/// The place of float among the types of intensities.
constexpr std::size_t in_float = 0;

path input_file(const path& folder, const cases::description& row, std::size_t k) {
  return folder / (row.name + "." + std::to_string(k));
}

void prepare(const path& folder, std::ptrdiff_t edge, const std::regex& names) {
  // Most rows have the same few inputs, which are made once and linked.
  using key = std::tuple<std::uintptr_t, double, double, cle::pixel_type, std::size_t, std::size_t>;
  std::map<key, path> made;
  std::ofstream listing(folder / "rows");
  listing.exceptions(std::ios::failbit | std::ios::badbit);
  for (const cases::description* row : cases::all_rows()) {
    if (row->name != row->operation() || !std::regex_match(row->name, names)) continue;
    listing << cases::listing_of(*row) << '\n';
    cases::scene where{.rank = row->rank, .extents = {edge, edge, edge}, .is_benchmark = true};
    if (row->rank == 2) where.extents = {1, 16 * edge, 16 * edge};
    for (const cases::erased_input& kind : row->inputs) {
      const cases::format form = cases::trial::format_of(kind, row->rank, in_float);
      const path file = input_file(folder, *row, where.seed);
      const key same{reinterpret_cast<std::uintptr_t>(kind.make),
                     kind.low,
                     kind.high,
                     form.type,
                     row->rank,
                     where.seed};
      if (const auto [first, is_new] = made.try_emplace(same, file); is_new) {
        cases::save(file, cases::make_input(kind, form, where), form);
      } else {
        std::filesystem::create_hard_link(first->second, file);
      }
      ++where.seed;
    }
  }
  listing.close();
  if (made.empty()) throw std::invalid_argument("no operation matches the names");
}

double milliseconds_of(const cases::description& row, const cases::arguments& inputs) {
  const cle::stream line = cle::default_device().default_stream();
  line.finish();
  const auto start = std::chrono::steady_clock::now();
  row.returning[in_float](inputs, {.scene_rank = row.rank});
  line.finish();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return taken.count();
}

void serve(const path& folder) {
  auto rows = cases::all_rows();
  std::erase_if(rows, [&](const auto* row) { return !exists(input_file(folder, *row, 0)); });
  std::cout << cle::default_device().name() << '\n';
  for (const auto* row : rows) std::cout << row->name << '\n';
  std::cout << '\n' << std::flush;

  const cases::description* row = nullptr;
  cases::arguments inputs;
  for (std::string request, name; std::cin >> request >> name;) {
    if (row == nullptr || row->name != name) {
      const auto named = std::ranges::find(rows, name, &cases::description::name);
      if (named == rows.end()) throw std::invalid_argument("no operation is named " + name);
      row = *named;
      inputs = {};
      for (std::size_t k = 0; k < row->inputs.size(); ++k) {
        inputs.at(k) = {cases::load(input_file(folder, *row, k)),
                        cases::trial::format_of(row->inputs[k], row->rank, in_float)};
      }
    }
    if (request == "profile") {
      const cle::profiler profile(cle::default_device());
      milliseconds_of(*row, inputs);
      std::cout << profile;
    } else {
      std::cout << milliseconds_of(*row, inputs) << '\n';
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  if (arguments.size() == 5 && arguments[1] == "prepare") {
    prepare(arguments[2], std::stol(arguments[3]), std::regex(arguments[4]));
  } else if (arguments.size() == 3 && arguments[1] == "serve") {
    serve(arguments[2]);
  } else {
    throw std::invalid_argument("run bench/catalogue/compare.py with this program");
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
