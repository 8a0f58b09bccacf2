#pragma once

#include <pugixml.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/io/tiff/impl/blocks.hpp>

namespace clespan::detail {

inline bool is_ome_description(std::string_view description) {
  const auto has = [&](std::string_view part) {
    return description.find(part) != std::string_view::npos;
  };
  return !description.starts_with('{') && !description.starts_with("ImageJ=") &&
         (has("<OME") || has(":OME "));
}

/// The children of a name, whatever their namespace prefix.
inline std::vector<pugi::xml_node> ome_children(const pugi::xml_node& parent,
                                                std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node& child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

/// The OME description on the first page of a file that has just been opened, if it has one.
inline std::string ome_description_of(const tiff_file& file) {
  for (std::string& each :
       tiff_directory(file, TIFFCurrentDirOffset(file.handle())).descriptions()) {
    if (is_ome_description(each)) return std::move(each);
  }
  return {};
}

/// The description of an OME data set, and the files that it is spread over.
class ome_data_set {
 public:
  ome_data_set(tiff_files& files, const tiff_pages& own_pages, const std::string& description)
      : files_(&files), folder_(files.first().path().parent_path()) {
    parse(description);
    own_id_ = root().attribute("UUID").value();
    pages_[0] = own_pages;
    for (const pugi::xml_node& pointer : ome_children(root(), "BinaryOnly")) {
      home_ = {pointer.attribute("MetadataFile").value(), pointer.attribute("UUID").value()};
    }
    if (home_) {
      const std::filesystem::path path = locate(*home_);
      parse(is_companion(path) ? read_file(path) : ome_description_of(tiff_file(path)));
    }
    // Without an id, a file that was renamed is known by being the only one.
    const auto names = document_.select_nodes("//*[local-name()='UUID']/@FileName");
    is_alone_ = !home_ && own_id_.empty() &&
                std::all_of(names.begin(), names.end(), [&](const pugi::xpath_node& name) {
                  return std::string_view(name.attribute().value()) == names[0].attribute().value();
                });
  }

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// Whether the planes of a TiffData element are in the file that was opened.
  [[nodiscard]] bool is_own(const pugi::xml_node& block) const {
    const std::optional<reference> owner = owner_of(block);
    if (!owner || is_alone_) return true;
    // The id comes first, because files get renamed.
    if (!own_id_.empty() && !owner->id.empty()) return owner->id == own_id_;
    return owner->name.empty() ||
           path_of(owner->name).filename() == files_->first().path().filename();
  }

  /// All the pages of the file that a TiffData element means.
  const tiff_pages& pages_of(const pugi::xml_node& block) {
    const std::optional<reference> owner = owner_of(block);
    if (!owner || is_own(block)) return pages_[0];
    const auto [known, is_new] = numbers_.try_emplace({owner->name, owner->id});
    if (is_new) {
      known->second = files_->add(locate(*owner));
      pages_[known->second] = list_pages(*files_, known->second);
    }
    return pages_[known->second];
  }

 private:
  struct reference {
    std::string name;
    std::string id;
  };

  void parse(const std::string& description) {
    const pugi::xml_parse_result parsed =
        document_.load_string(description.c_str(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed) files_->first().refuse({"its OME description is damaged: ", parsed.description()});
  }

  [[nodiscard]] std::optional<reference> owner_of(const pugi::xml_node& block) const {
    const std::vector<pugi::xml_node> ids = ome_children(block, "UUID");
    if (ids.empty()) return home_;
    return reference{ids.front().attribute("FileName").value(), ids.front().child_value()};
  }

  /// A name cannot lead out of the file's folder: it is then taken without its own folders.
  [[nodiscard]] std::filesystem::path path_of(std::string name) const {
    std::replace(name.begin(), name.end(), '\\', '/');
    const auto path =
        std::filesystem::path(std::u8string(name.begin(), name.end())).lexically_normal();
    const bool leaves = path.has_root_path() || (!path.empty() && *path.begin() == "..");
    return folder_ / (leaves ? path.filename() : path);
  }

  static bool is_companion(const std::filesystem::path& path) {
    return path.extension() == ".ome" || path.extension() == ".xml";
  }

  static std::string id_of(const std::filesystem::path& path) {
    pugi::xml_document document;
    if (is_companion(path)) {
      document.load_file(path.c_str());
    } else {
      document.load_string(ome_description_of(tiff_file(path)).c_str());
    }
    return document.document_element().attribute("UUID").value();
  }

  /// By its name, or if that now belongs to no file or to another, by its id.
  std::filesystem::path locate(const reference& wanted) {
    std::filesystem::path named = path_of(wanted.name);
    std::error_code absent;
    const bool exists = std::filesystem::is_regular_file(named, absent);
    if (exists) {
      const std::string id = id_of(named);
      if (id.empty() || wanted.id.empty() || id == wanted.id) return named;
    }
    if (by_id_.empty()) list_folder();
    if (const auto found = by_id_.find(wanted.id); found != by_id_.end()) return found->second;
    files_->first().refuse({"its OME description needs another file, '", wanted.name, "', which ",
                            exists ? "has the id of a different one" : "is missing"});
  }

  void list_folder() {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / ".", unreadable)) {
      const std::string ending = entry.path().extension().string();
      if (!ending.starts_with(".tif") && ending != ".btf" && !is_companion(entry.path())) continue;
      if (!entry.is_regular_file(unreadable)) continue;
      try {
        if (std::string id = id_of(entry.path()); !id.empty()) by_id_[std::move(id)] = entry.path();
      } catch (const io_error&) {
        continue;  // a damaged neighbor is no part of this set
      }
    }
  }

  tiff_files* files_;
  std::filesystem::path folder_;
  pugi::xml_document document_;
  std::string own_id_;
  std::optional<reference> home_;  // the file with the description, if that is another
  bool is_alone_ = false;
  std::map<std::pair<std::string, std::string>, std::size_t> numbers_;
  std::map<std::size_t, tiff_pages> pages_;
  std::map<std::string, std::filesystem::path> by_id_;
};

}  // namespace clespan::detail
