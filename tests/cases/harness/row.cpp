#include "cases/row.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <regex>
#include <stdexcept>
#include <utility>

namespace cases {
namespace {

std::map<std::string, void (*)()>& families() {
  static std::map<std::string, void (*)()> known;
  return known;
}

std::deque<description>& descriptions() {
  static std::deque<description> added;
  return added;
}

}  // namespace

family::family(const char* name, void (*add_rows)()) noexcept { families()[name] = add_rows; }

std::vector<const description*> all_rows() {
  for (const auto& [name, add_rows] : std::exchange(families(), {})) {
    add_rows();
    for (description& added : descriptions()) {
      if (added.family.empty()) added.family = name;
    }
  }
  std::vector<const description*> all;
  for (const description& added : descriptions()) all.push_back(&added);
  return all;
}

std::vector<const description*> selected_rows() {
  std::vector<const description*> rows = all_rows();
  const char* pattern = std::getenv("CLESPAN_ROWS");  // NOLINT(concurrency-mt-unsafe)
  if (pattern == nullptr) return rows;
  const std::regex wanted(pattern);
  std::erase_if(rows, [&](const description* known) {
    return !std::regex_search(known->family + "/" + known->name, wanted);
  });
  if (rows.empty()) throw std::invalid_argument("CLESPAN_ROWS matches no row");
  return rows;
}

row::row(const char* name, const compiled_call& call) : facts_(&descriptions().emplace_back()) {
  static_cast<compiled_call&>(*facts_) = call;
  facts_->name = name;
}

row& row::reference(reference_function function) {
  facts_->reference = function;
  return *this;
}

row& row::reference(pixel_function function) {
  facts_->pixel_reference = function;
  return *this;
}

row& row::tolerance(double relative) {
  facts_->tolerance = relative;
  return *this;
}

row& row::truncates() {
  facts_->truncates = true;
  return *this;
}

row& row::gives_positions() {
  facts_->gives_positions = true;
  return *this;
}

row& row::whole_image() {
  facts_->refused_in_tiles = true;
  return *this;
}

row& row::fits_no_tile() {
  facts_->fits_no_tile = true;
  return *this;
}

row& row::sees_every_axis() {
  facts_->sees_every_axis = true;
  return *this;
}

row& row::holds(unsigned properties) {
  facts_->properties |= properties;
  return *this;
}

row& row::stays_within(std::ptrdiff_t pixels) {
  facts_->reach = pixels;
  return *this;
}

row& row::ignores_sampling(double relative_tolerance) {
  facts_->sampling_tolerance = relative_tolerance;
  return *this;
}

row& row::python(std::string expression) {
  facts_->python = std::move(expression);
  return *this;
}

row& row::differs(std::string difference) {
  facts_->difference = std::move(difference);
  return *this;
}

row& row::timed_against(std::string expression) {
  facts_->timed_python = std::move(expression);
  return *this;
}

row& row::selects() { return truncates().returns<any>(); }

row& row::python(std::string expression, double relative_tolerance) {
  facts_->python_tolerance = relative_tolerance;
  return python(std::move(expression));
}

}  // namespace cases
