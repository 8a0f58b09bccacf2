#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <clespan/base/error.hpp>

namespace clespan {

/// One embedded `.cl` file. The text is in pieces because compilers limit the length of a literal.
struct kernel_source {
  std::string_view name;  ///< The file's name, without folder or extension.
  std::span<const std::string_view> pieces;
  std::uint64_t hash = 0;  ///< Of the text.

  [[nodiscard]] std::string text() const;
};

namespace detail {
/// Not constexpr: naming it in the compiler's message is its whole purpose.
inline void this_registry_has_no_kernel_file_of_that_name() {}
}  // namespace detail

/// The files that `clespan_embed_kernels` found in a folder, sorted by name.
template <std::size_t Count>
class kernel_registry {
 public:
  constexpr explicit kernel_registry(const std::array<const kernel_source*, Count>& sources)
      : sources_(sources) {}

  /// Looks a file up while compiling, so a misspelt name does not compile.
  [[nodiscard]] consteval const kernel_source& operator[](std::string_view name) const {
    const std::size_t index = index_of(name);
    if (index == Count) detail::this_registry_has_no_kernel_file_of_that_name();
    return *sources_[index];
  }

  /// Looks a file up by a name known only at run time. Throws argument_error if there is none.
  [[nodiscard]] const kernel_source& at(std::string_view name) const {
    const std::size_t index = index_of(name);
    if (index == Count) detail::fail<argument_error>({"no embedded kernel file is named ", name});
    return *sources_[index];
  }

  [[nodiscard]] constexpr bool contains(std::string_view name) const {
    return index_of(name) != Count;
  }

  [[nodiscard]] static constexpr std::size_t size() noexcept { return Count; }
  /// The files, as pointers that are never null.
  [[nodiscard]] constexpr auto begin() const noexcept { return sources_.begin(); }
  [[nodiscard]] constexpr auto end() const noexcept { return sources_.end(); }

 private:
  [[nodiscard]] constexpr std::size_t index_of(std::string_view name) const {
    std::size_t index = 0;
    while (index < Count && sources_[index]->name != name) ++index;
    return index;
  }

  std::array<const kernel_source*, Count> sources_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/registry.ipp>
#endif
