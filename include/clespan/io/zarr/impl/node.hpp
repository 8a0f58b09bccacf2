#pragma once

// The JSON of a group or an array.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <nlohmann/json.hpp>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/impl/byte_file.hpp>

namespace clespan::detail {

using zarr_json = nlohmann::json;

/// Null if there is no such member.
inline const zarr_json& member_of(const zarr_json& object, const char* name) {
  static const zarr_json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

/// Empty unless it is a string.
inline std::string text_of(const zarr_json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

/// Python writes NaN and Infinity bare, which JSON does not allow. Zarr itself has them as strings.
inline std::string with_quoted_specials(std::string_view json) {
  std::string result;
  bool is_in_string = false;
  while (!json.empty()) {
    std::size_t length = is_in_string && json[0] == '\\' ? 2 : 1;
    if (json[0] == '"') is_in_string = !is_in_string;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!is_in_string && json.starts_with(word)) length = word.size();
    }
    const char* const quote = length > 2 ? "\"" : "";
    result.append(quote).append(json.substr(0, length)).append(quote);
    json.remove_prefix((std::min)(length, json.size()));
  }
  return result;
}

/// Null if there is no such file.
inline zarr_json read_json(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::exists(path, absent) && !absent) return {};
  const byte_file file(path);
  const auto limit_depth = [&](int depth, zarr_json::parse_event_t, zarr_json&) {
    if (depth > 64) file.refuse({"it is nested too deeply"});
    return true;
  };
  try {
    return zarr_json::parse(with_quoted_specials(file.head(file.size())), limit_depth);
  } catch (const zarr_json::exception& problem) {
    file.refuse({"it is truncated or damaged: ", problem.what()});
  }
}

struct zarr_node {
  explicit zarr_node(std::filesystem::path place) : folder(std::move(place)) {
    own = read_json(folder / "zarr.json");
    if (!own.is_null()) {
      version = 3;
      is_array = text_of(member_of(own, "node_type")) == "array";
      attributes = member_of(own, "attributes");
      return;
    }
    own = read_json(folder / ".zarray");
    is_array = !own.is_null();
    attributes = read_json(folder / ".zattrs");
    if (is_array || !attributes.is_null() || !read_json(folder / ".zgroup").is_null()) version = 2;
  }

  /// One of OME's attributes, wherever its version keeps them.
  [[nodiscard]] const zarr_json& ome(const char* name) const {
    return member_of(attributes.contains("ome") ? attributes.at("ome") : attributes, name);
  }

  [[noreturn]] void refuse(text_pieces cause) const { refuse_to_read(folder, cause); }

  /// A list of `count` whole numbers.
  [[nodiscard]] dims wholes(const zarr_json& list, std::string_view name, std::size_t count) const {
    dims found;
    for (const zarr_json& value : list) {
      if (value.is_number_unsigned()) found.push_back(value.get<std::size_t>());
    }
    if (!list.is_array() || found.size() != count || list.size() != count) {
      refuse({"it is damaged: its '", name, "' is not a list of ", count, " whole numbers"});
    }
    return found;
  }

  std::filesystem::path folder;
  int version = 0;  // if the folder is no part of a store
  bool is_array = false;
  zarr_json own;
  zarr_json attributes;
};

}  // namespace clespan::detail
