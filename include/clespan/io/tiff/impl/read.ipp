#pragma once

namespace clespan {

inline tiff_info read_tiff_info(const std::filesystem::path& path,
                                const tiff_read_options& options) {
  return detail::tiff_reader(path, options, 3).info();
}

}  // namespace clespan
