#pragma once

// How an array of either version is stored.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <clespan/io/impl/array_reader.hpp>
#include <clespan/io/impl/words.hpp>
#include <clespan/io/zarr/impl/codecs.hpp>
#include <clespan/io/zarr/impl/node.hpp>

namespace clespan::detail {

/// The steps of an array whose axes are stored in the given order, slowest first.
inline dims steps_in_order(const dims& extents, const dims& order, std::size_t bytes) {
  dims steps(extents.size());
  for (std::size_t place = order.size(); place-- > 0;) {
    steps[order[place]] = bytes;
    bytes *= extents[order[place]];
  }
  return steps;
}

inline dims divided_up(dims extents, const dims& by) {
  for (std::size_t axis = 0; axis < by.size(); ++axis)
    extents[axis] = divide_up(extents[axis], by[axis]);
  return extents;
}

inline dims axes_in_order(std::size_t rank) {
  dims order(rank);
  std::iota(order.begin(), order.end(), std::size_t{0});
  return order;
}

struct zarr_shards {
  dims chunks;  // in one shard
  dims order;   // of the index's axes
  std::endian byte_order = std::endian::little;
  bool is_first = false;
  bool has_checksum = true;

  [[nodiscard]] std::uint64_t index_bytes() const {
    return dense_bytes(chunks, 16) + (has_checksum ? 4 : 0);
  }
};

struct zarr_array {
  std::filesystem::path folder;
  dims extents;
  dims chunk;
  dims order;  // of the axes within a chunk
  std::optional<zarr_shards> shards{};
  sample_coding coding{};
  std::array<std::byte, 8> fill{};  // a value, not a sample
  zarr_packing packing = zarr_packing::none;
  bool shuffles = true;  // for writing; a Blosc chunk tells it itself
  bool has_checksum = false;
  std::string key_prefix{};
  char separator = '/';

  [[nodiscard]] dims grid() const { return divided_up(extents, chunk); }

  /// The place of the file, which may be a shard, that has a chunk.
  [[nodiscard]] dims file_place(dims place) const {
    for (std::size_t axis = 0; shards && axis < place.size(); ++axis)
      place[axis] /= shards->chunks[axis];
    return place;
  }

  [[nodiscard]] std::filesystem::path file_at(const dims& place) const {
    std::string key = key_prefix;
    for (const std::size_t index : place) {
      if (!key.empty()) key += separator;
      append_text(key, {index});
    }
    return folder / key;
  }
};

/// Reads the metadata of an array, and refuses whatever it does not know.
class zarr_array_parser {
 public:
  explicit zarr_array_parser(const zarr_node& node) : node_(&node) {
    const zarr_json& shape = member_of(node.own, "shape");
    if (shape.empty() || shape.size() > 32) node.refuse({"it has no array of 1 to 32 axes"});
    array_.folder = node.folder;
    array_.extents = node.wholes(shape, "shape", shape.size());
    array_.order = axes_in_order(shape.size());
    checked_bytes(node.folder, array_.extents, 1);
    node.version == 2 ? parse_second() : parse_third();
    parse_fill(member_of(node.own, "fill_value"));
  }

  [[nodiscard]] const zarr_array& array() const { return array_; }

 private:
  [[noreturn]] void refuse_unknown(std::string_view what, std::string_view name) const {
    node_->refuse({"its ", what, " ", in_quotes(name), " is not supported"});
  }

  [[nodiscard]] dims block_in(const zarr_json& list, std::string_view name) const {
    dims block = node_->wholes(list, name, array_.extents.size());
    checked_bytes(node_->folder, block, 1);
    return block;
  }

  static std::string name_in(const zarr_json& entry) {
    return text_of(entry.is_object() ? member_of(entry, entry.contains("id") ? "id" : "name")
                                     : entry);
  }

  static const zarr_json& setting(const zarr_json& entry, const char* name) {
    return member_of(member_of(entry, "configuration"), name);
  }

  void set_type(std::string_view name, std::string_view shown) {
    array_.coding.is_half = name == "float16";
    if (name == "bool") name = "uint8";
    if (name == "float16") name = "uint16";
    for (std::size_t type = 0; type < all_pixel_facts.size(); ++type) {
      array_.coding.stored = static_cast<pixel_type>(type);
      if (name_of(array_.coding.stored) == name) return;
    }
    refuse_unknown("data type", shown);
  }

  void set_separator(const zarr_json& given, char usual) {
    const std::string mark = given.is_null() ? std::string(1, usual) : text_of(given);
    if (mark != "." && mark != "/") refuse_unknown("separator", mark);
    array_.separator = mark[0];
  }

  void add_packing(const zarr_json& codec) {
    const std::string full = name_in(codec);
    const std::string name = full.substr(full.starts_with("numcodecs.") ? 10 : 0);
    const bool may_pack = array_.packing == zarr_packing::none && !array_.has_checksum;
    if (name == "crc32c" && !array_.has_checksum) {
      array_.has_checksum = true;
      return;
    }
    for (std::size_t packing = 1; packing < zarr_packing_names.size(); ++packing) {
      if (zarr_packing_names.at(packing) != name) continue;
      if (!may_pack) refuse_unknown("second layer of codecs,", full);
      array_.packing = static_cast<zarr_packing>(packing);
      return;
    }
    refuse_unknown("codec", full);
  }

  void parse_second() {
    const zarr_json& own = node_->own;
    array_.chunk = block_in(member_of(own, "chunks"), "chunks");
    const std::string type = text_of(member_of(own, "dtype"));
    if (type.size() != 3 || std::string_view("<>|").find(type[0]) == std::string_view::npos) {
      refuse_unknown("data type", type);
    }
    const char* const kind = type[1] == 'u'   ? "uint"
                             : type[1] == 'i' ? "int"
                             : type[1] == 'f' ? "float"
                                              : "";
    set_type(type.ends_with("b1") ? "bool" : text({kind, 8 * (type[2] - '0')}), type);
    if (type[0] == '>') array_.coding.order = std::endian::big;
    const std::string order = text_of(member_of(own, "order"));
    if (order != "C" && order != "F") refuse_unknown("order", order);
    if (order == "F") std::reverse(array_.order.begin(), array_.order.end());
    for (const zarr_json& filter : member_of(own, "filters"))
      refuse_unknown("filter", name_in(filter));
    if (!member_of(own, "compressor").is_null()) add_packing(own.at("compressor"));
    // OME-Zarr 0.2 nested its chunks before Zarr had a way to say so.
    std::error_code absent;
    set_separator(member_of(own, "dimension_separator"),
                  std::filesystem::is_directory(node_->folder / "0", absent) ? '/' : '.');
  }

  void parse_third() {
    const zarr_json& own = node_->own;
    if (member_of(own, "zarr_format") != 3) node_->refuse({"its 'zarr_format' is not 3"});
    const zarr_json& grid = member_of(own, "chunk_grid");
    if (name_in(grid) != "regular") refuse_unknown("chunk grid", name_in(grid));
    array_.chunk = block_in(setting(grid, "chunk_shape"), "chunk_shape");
    set_type(name_in(member_of(own, "data_type")), name_in(member_of(own, "data_type")));
    for (const zarr_json& transformer : member_of(own, "storage_transformers")) {
      refuse_unknown("storage transformer", name_in(transformer));
    }
    const zarr_json& keys = member_of(own, "chunk_key_encoding");
    const bool is_default = name_in(keys) == "default";
    if (!is_default && name_in(keys) != "v2") refuse_unknown("encoding of keys", name_in(keys));
    if (is_default) array_.key_prefix = "c";
    set_separator(setting(keys, "separator"), is_default ? '/' : '.');
    parse_codecs(member_of(own, "codecs"));
  }

  [[nodiscard]] std::endian byte_order_of(const zarr_json& codec, std::size_t bytes) const {
    const std::string name = text_of(setting(codec, "endian"));
    if (name != "little" && name != "big" && bytes > 1) refuse_unknown("byte order", name);
    return name == "big" ? std::endian::big : std::endian::little;
  }

  void parse_codecs(const zarr_json& list) {
    bool has_bytes = false;
    bool has_shards = false;
    for (const zarr_json& codec : list) {
      const std::string name = name_in(codec);
      if (has_shards) refuse_unknown("codec of whole shards", name);
      if (has_bytes) {
        add_packing(codec);
      } else if (name == "transpose") {
        transpose(node_->wholes(setting(codec, "order"), "order", array_.order.size()));
      } else if (name == "bytes") {
        array_.coding.order = byte_order_of(codec, array_.coding.bytes());
        has_bytes = true;
      } else if (name == "sharding_indexed" && !array_.shards) {
        parse_shards(codec);
        has_shards = true;
      } else {
        refuse_unknown(name == "sharding_indexed" ? "nested codec" : "codec", name);
      }
    }
    if (!has_bytes && !has_shards)
      node_->refuse({"it is damaged: no codec turns its pixels into bytes"});
  }

  void transpose(const dims& order) {
    const dims before = array_.order;
    if (!std::is_permutation(order.begin(), order.end(), before.begin())) {
      node_->refuse({"it is damaged: it is transposed to ", order});
    }
    for (std::size_t place = 0; place < order.size(); ++place)
      array_.order[place] = before[order[place]];
  }

  void parse_shards(const zarr_json& codec) {
    const dims inner = block_in(setting(codec, "chunk_shape"), "chunk_shape");
    zarr_shards shards{array_.chunk, array_.order};
    for (std::size_t place = 0; place < inner.size(); ++place) {
      const std::size_t axis = array_.order[place];
      if (shards.chunks[axis] % inner[place] != 0) {
        node_->refuse({"it is damaged: its shards are no whole number of chunks"});
      }
      shards.chunks[axis] /= inner[place];
      array_.chunk[axis] = inner[place];
    }
    const std::string location = text_of(setting(codec, "index_location"));
    shards.is_first = location == "start";
    if (!shards.is_first && location != "end" && !location.empty())
      refuse_unknown("index location", location);
    shards.has_checksum = false;
    for (const zarr_json& step : setting(codec, "index_codecs")) {
      if (name_in(step) == "bytes") {
        shards.byte_order = byte_order_of(step, 8);
      } else if (name_in(step) != "crc32c" || std::exchange(shards.has_checksum, true)) {
        refuse_unknown("codec of the shard index", name_in(step));
      }
    }
    array_.shards = shards;
    parse_codecs(setting(codec, "codecs"));
  }

  template <class T>
  [[nodiscard]] std::optional<T> fill_as(const zarr_json& given) const {
    if (given.is_null() || given.is_boolean()) return static_cast<T>(given == true);
    const auto exactly = [](auto value) {
      return holds_value<T>(value) ? std::optional(convert_pixel<T>(value)) : std::nullopt;
    };
    if (given.is_number_unsigned()) return exactly(given.get<std::uint64_t>());
    if (given.is_number_integer()) return exactly(given.get<std::int64_t>());
    if (given.is_number()) return exactly(given.get<double>());
    const std::string word = text_of(given);
    if (!word.starts_with("0x")) {
      const std::optional<double> named = real_in(word);
      return named ? exactly(*named) : std::nullopt;
    }
    const std::optional<std::uint64_t> bits = whole_in<std::uint64_t>(word.substr(2), 16);
    if (!bits || std::is_integral_v<T>) return std::nullopt;
    if (array_.coding.is_half) return exactly(float_of_half(static_cast<std::uint16_t>(*bits)));
    return sizeof(T) == 8 ? exactly(std::bit_cast<double>(*bits))
                          : exactly(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)));
  }

  void parse_fill(const zarr_json& given) {
    visit_pixel_type(array_.coding.value_type(), [&](auto zero) {
      const auto value = fill_as<decltype(zero)>(given);
      if (!value) node_->refuse({"it is damaged: its 'fill_value' does not fit its data type"});
      std::memcpy(array_.fill.data(), &*value, sizeof zero);
    });
  }

  const zarr_node* node_;
  zarr_array array_;
};

/// Chunks that are not found count as blank, so their names must not be of another scheme.
inline void require_fitting_keys(const zarr_array& array) {
  const dims place(array.extents.size());
  const std::string first = array.file_at(place).lexically_relative(array.folder).begin()->string();
  const auto dots_in = [](const std::string& name) {
    return std::count(name.begin(), name.end(), '.');
  };
  std::string stray;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(array.folder, unreadable)) {
    const std::string name = entry.path().filename().string();
    const bool has_prefix = name == "c" || name.starts_with("c.");
    if (name.find_first_not_of("0123456789.", has_prefix ? 1 : 0) != std::string::npos) continue;
    if (has_prefix == first.starts_with('c') && dots_in(name) == dots_in(first)) return;
    stray = name;
  }
  if (unreadable) fail_file("read", array.folder, unreadable.value());
  if (stray.empty()) return;
  refuse_to_read(array.folder, {"it is inconsistent: its chunks have names like '", stray,
                                "', but its metadata asks for '", first, "'"});
}

}  // namespace clespan::detail
