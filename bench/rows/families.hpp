#pragma once

// The rows of the families that follow scipy and scikit-image. family_rows.py has the peers'.

#include <string>
#include <type_traits>
#include <vector>

#include "elements.hpp"
#include "features.hpp"
#include "linear.hpp"
#include "registration.hpp"
#include "restoration.hpp"
#include "structure.hpp"
#include "warping.hpp"

namespace bench {

template <class Visit>
void for_family_rows(const cell_inputs& in, const Visit& visit) {
  const auto named = [&](const char* name, const auto& work) {
    visit(std::string("family_") + name, work);
  };
  for_linear_rows(in, named);
  for_elements_rows(in, named);
  for_warping_rows(in, named);
  for_features_rows(in, named);
  for_structure_rows(in, named);
  for_restoration_rows(in, named);
  for_restoration_numbers(in, named);
  for_registration_rows(in, named);
}

inline void add_families(const cell_inputs& in) {
  for_family_rows(in, [](const std::string& name, const auto& work) { row(name, work); });
}

inline void save_families(const cell_inputs& in, const saver& save) {
  for_family_rows(in, [&](const std::string& name, const auto& work) {
    const auto result = work();
    using result_type = std::remove_const_t<decltype(result)>;
    if constexpr (std::is_arithmetic_v<result_type>) {
      save(name.c_str(), std::vector{static_cast<float>(result)});
    } else if constexpr (std::is_same_v<result_type, std::vector<double>>) {
      save(name.c_str(), std::vector<float>(result.begin(), result.end()));
    } else if (result.size() <= 3) {  // a shift
      save(name.c_str(), cle::pull<float>(result));
    } else {
      save(name.c_str(), sample_of(result));
    }
  });
}

}  // namespace bench
