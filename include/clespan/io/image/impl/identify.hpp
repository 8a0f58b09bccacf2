#pragma once

// Telling a format from a file's first bytes, or from its name.

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <clespan/base/file.hpp>
#include <clespan/io/image/impl/formats.hpp>

namespace clespan::detail {

inline std::optional<image_format> format_by_name(const std::filesystem::path& path) {
  using enum image_format;
  using ending = std::pair<std::string_view, image_format>;
  const std::filesystem::path last = path.has_filename() ? path : path.parent_path();
  const std::string name = upper_case(last.filename().string());
  for (const auto& [letters, format] : {ending{".TIF", tiff},
                                        ending{".TIFF", tiff},
                                        ending{".BTF", tiff},
                                        ending{".ZARR", zarr},
                                        ending{".NII", nifti},
                                        ending{".NII.GZ", nifti},
                                        ending{".HDR", nifti},
                                        ending{".HDR.GZ", nifti},
                                        ending{".IMG", nifti},
                                        ending{".IMG.GZ", nifti},
                                        ending{".NRRD", nrrd},
                                        ending{".NHDR", nrrd},
                                        ending{".MHA", mha},
                                        ending{".MHD", mha},
                                        ending{".MRC", mrc},
                                        ending{".MRCS", mrc},
                                        ending{".MAP", mrc},
                                        ending{".REC", mrc},
                                        ending{".ST", mrc},
                                        ending{".MRC.GZ", mrc},
                                        ending{".MAP.GZ", mrc},
                                        ending{".PNG", png},
                                        ending{".DCM", dicom},
                                        ending{".IMA", dicom},
                                        ending{".COMPANION.OME", tiff}}) {
    if (name.ends_with(letters)) return format;
  }
  return std::nullopt;
}

inline bool is_zarr_folder(const std::filesystem::path& path) {
  std::error_code absent;
  for (const char* name : {"zarr.json", ".zarray", ".zgroup", ".zattrs"}) {
    if (std::filesystem::exists(path / name, absent)) return true;
  }
  return false;
}

inline std::optional<image_format> format_by_content(const std::filesystem::path& path) {
  using enum image_format;
  using namespace std::string_view_literals;
  std::error_code problem;
  const auto status = std::filesystem::status(path, problem);
  if (problem) fail_file("read", path, problem.value());
  // Opening a pipe would wait for its writer.
  if (!std::filesystem::is_regular_file(status)) refuse_to_read(path, {"it is not a regular file"});
  const open_file file(open_path(path, "rb"));
  if (!file) fail_file("read", path);
  std::string head(348, '\0');
  head.resize(std::fread(head.data(), 1, head.size(), file.get()));
  if (head.empty()) refuse_to_read(path, {"it is empty"});

  struct mark {
    std::size_t offset;
    std::string_view bytes;
    image_format format;
  };
  // A DICOM file may start with a TIFF header, and comes first.
  for (const auto& [offset, bytes, format] :
       {mark{128, "DICM", dicom}, mark{0, "II*\0"sv, tiff}, mark{0, "MM\0*"sv, tiff},
        mark{0, "II+\0"sv, tiff}, mark{0, "MM\0+"sv, tiff}, mark{0, "\x89PNG", png},
        mark{0, "NRRD000", nrrd}, mark{344, "n+1\0"sv, nifti}, mark{344, "ni1\0"sv, nifti},
        mark{4, "n+2\0"sv, nifti}, mark{4, "ni2\0"sv, nifti}, mark{208, "MAP ", mrc},
        mark{0, "ObjectType", mha}, mark{0, "NDims", mha}}) {
    if (head.size() >= offset && head.compare(offset, bytes.size(), bytes) == 0) return format;
  }
  return std::nullopt;
}

/// The format of a file; by its name if its first bytes do not say, as when they are compressed.
inline std::optional<image_format> format_of_file(const std::filesystem::path& path) {
  const std::optional<image_format> found = format_by_content(path);
  return found ? found : format_by_name(path);
}

/// Opens one file or Zarr store.
inline std::shared_ptr<image_reader> open_as(image_format format, const std::filesystem::path& path,
                                             const image_read_options& options) {
  const format_functions functions = functions_of(format);
  if (functions.open == nullptr) refuse_to_read(path, {not_built_in(format)});
  return functions.open(path, options);
}

}  // namespace clespan::detail
