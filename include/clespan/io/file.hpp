#pragma once

/// \file
/// Writing a program's own results as safely as the library writes TIFF and CSV files.

#include <filesystem>
#include <string_view>

namespace clespan {

/// Replaces the file with `bytes`. Throws io_error; an old file then stays as it was.
inline void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws io_error if the file could not be written now, and changes nothing. Call it before long
/// work, so that a slip in a name costs no time.
inline void require_writable(const std::filesystem::path& path);

}  // namespace clespan

#include <clespan/io/impl/file.ipp>
