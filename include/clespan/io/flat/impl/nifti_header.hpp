#pragma once

#include <cstddef>

#include <clespan/io/flat/impl/unpack.hpp>

namespace clespan::detail {

/// NIfTI-1 and NIfTI-2 have the same fields, in other places and widths.
class nifti_header {
 public:
  struct field {
    std::size_t in_first;
    std::size_t in_second;
  };
  static constexpr field dim{40, 16};
  static constexpr field intent{68, 504};
  static constexpr field datatype{70, 12};
  static constexpr field bitpix{72, 14};
  static constexpr field pixdim{76, 104};
  static constexpr field vox_offset{108, 168};
  static constexpr field scaling{112, 176};
  static constexpr field units{123, 500};
  static constexpr field description{148, 240};
  static constexpr field form_codes{252, 344};
  static constexpr field quaternion{256, 352};
  static constexpr field affine{280, 400};
  static constexpr field magic{344, 4};

  binary_fields fields;
  bool is_second = false;

  [[nodiscard]] std::size_t size() const { return is_second ? 540 : 348; }
  [[nodiscard]] std::size_t at(field name) const {
    return is_second ? name.in_second : name.in_first;
  }

  template <class First, class Second>
  [[nodiscard]] Second get(field name, std::size_t index = 0) const {
    return is_second ? fields.get<Second>(at(name), index)
                     : static_cast<Second>(fields.get<First>(at(name), index));
  }
  [[nodiscard]] double real(field name, std::size_t index = 0) const {
    return get<float, double>(name, index);
  }

  template <class First, class Second, class Value>
  void put(field name, Value value, std::size_t index = 0) {
    is_second ? fields.put<Second>(at(name), value, index)
              : fields.put<First>(at(name), value, index);
  }
};

}  // namespace clespan::detail
