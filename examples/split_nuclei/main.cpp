// Splits touching nuclei, measures a second channel in them and counts their neighbours. See
// docs/split-nuclei.md.

#include <exception>

#include "analysis.hpp"
#include "common/outputs.hpp"

int main(int argc, char** argv) {
  try {
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return split_nuclei(std::get<arguments>(parsed));
  } catch (const std::exception& failure) {
    return report_failure("split_nuclei", failure);
  }
}
