#pragma once

// Telling a format from a file's first bytes, or from its name.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <clespan/io/image/impl/formats.hpp>
#include <clespan/io/zarr/impl/paths.hpp>

namespace clespan::detail {

struct known_ending {
  std::string_view letters;
  image_format format;
  bool is_written = false;
};

/// Null if the name has none.
inline const known_ending* ending_of(const std::filesystem::path& path) {
  using enum image_format;
  static constexpr known_ending endings[]{
      {".TIF", tiff, true},  {".TIFF", tiff, true}, {".BTF", tiff, true},
      {".LSM", tiff},        {".STK", tiff},        {".COMPANION.OME", tiff},
      {".ZARR", zarr, true}, {".NII", nifti, true}, {".NII.GZ", nifti, true},
      {".HDR", nifti},       {".HDR.GZ", nifti},    {".IMG", nifti},
      {".IMG.GZ", nifti},    {".NRRD", nrrd, true}, {".NHDR", nrrd},
      {".MHA", mha, true},   {".MHD", mha},         {".MRC", mrc, true},
      {".MAP", mrc, true},   {".MRCS", mrc},        {".REC", mrc},
      {".ST", mrc},          {".MRC.GZ", mrc},      {".MAP.GZ", mrc},
      {".PNG", png, true},   {".DCM", dicom},       {".IMA", dicom}};
  const std::string name =
      upper_case((path.has_filename() ? path : path.parent_path()).filename().string());
  for (const known_ending& ending : endings) {
    if (name.ends_with(ending.letters)) return &ending;
  }
  return nullptr;
}

inline std::optional<image_format> format_by_name(const std::filesystem::path& path) {
  const known_ending* ending = ending_of(path);
  return ending == nullptr ? std::nullopt : std::optional(ending->format);
}

inline std::optional<image_format> format_by_content(const std::filesystem::path& path) {
  using enum image_format;
  using namespace std::string_view_literals;
  const std::string head = byte_file(path).head(348);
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

/// By its name if its first bytes do not say, as when they are compressed.
inline image_format required_format_of(const std::filesystem::path& path) {
  if (is_zarr_folder(path)) return image_format::zarr;
  std::optional<image_format> format = format_by_content(path);
  if (!format) format = format_by_name(path);
  if (!format)
    refuse_to_read(path, {"it is not TIFF, LSM, Zarr, NIfTI, NRRD, MHA, MRC, DICOM or PNG"});
  if (format == image_format::zarr)
    refuse_to_read(path, {"a Zarr store is read from a folder, not a file"});
  return *format;
}

/// Opens one file or Zarr store.
inline std::shared_ptr<image_reader> open_as(image_format format, const std::filesystem::path& path,
                                             const image_read_options& options) {
  const format_functions functions = functions_of(format);
  if (functions.open == nullptr) refuse_to_read(path, {not_built_in(format)});
  return functions.open(path, options);
}

inline std::shared_ptr<image_reader> open_file_of_any_format(const std::filesystem::path& path,
                                                             const image_read_options& options) {
  return open_as(required_format_of(path), path, options);
}

}  // namespace clespan::detail
