// Counts and measures the bright objects in a microscope image. See docs/count-objects.md.

#include <exception>

#include "analysis.hpp"
#include "common/outputs.hpp"

int main(int argc, char** argv) {
  try {
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return count_objects(std::get<arguments>(parsed));
  } catch (const std::exception& failure) {
    return report_failure("count_objects", failure);
  }
}
