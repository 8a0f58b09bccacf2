#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <clespan/tiles/team.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<std::string> team::gather(std::string_view own, bool /*to_all*/) const {
  std::vector<std::string> parts(1);
  parts.front() = own;
  return parts;
}

}  // namespace clespan::detail
