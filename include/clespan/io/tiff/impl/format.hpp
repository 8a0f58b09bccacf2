#pragma once

#include <filesystem>
#include <memory>

#include <clespan/io/tiff/impl/assembly.hpp>
#include <clespan/io/tiff/impl/lsm.hpp>
#include <clespan/io/tiff/impl/reader.hpp>

namespace clespan::detail {

inline std::shared_ptr<image_reader> open_tiff(const std::filesystem::path& path,
                                               const image_read_options& options) {
  const auto file = std::make_shared<const byte_file>(path);
  if (is_lsm(*file)) return std::make_shared<lsm_reader>(file, options);
  return std::make_shared<tiff_reader>(file, options);
}

inline void check_tiff(const image_plan& plan) { [[maybe_unused]] const tiff_plan checked(plan); }

inline std::unique_ptr<image_writer> start_tiff(const image_plan& plan) {
  return std::make_unique<tiff_assembly>(plan);
}

}  // namespace clespan::detail
