#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/launch/kernel_call.hpp>
#include <clespan/launch/program.hpp>

namespace clespan {

CLESPAN_DECL const std::string& kernel::name() const noexcept { return state_->name(); }

CLESPAN_DECL std::size_t kernel::work_group_limit(const device& where) const {
  if (state_->is_dialect()) {
    detail::fail<argument_error>({name(),
                                  ": a kernel in the CLIJ dialect is compiled for its arrays; "
                                  "give work_group_limit() the arguments of a launch"});
  }
  return state_->variant(*detail::access::state(where), {}).group_limit;
}

CLESPAN_DECL kernel kernel::with_reach(const halo& reach) const {
  return {program_, state_, {choices_.range, choices_.group, reach}};
}

CLESPAN_DECL void kernel::run(std::span<const detail::kernel_value> values) const {
  const detail::kernel_call call(*state_, values);
  call.note_reach(choices_.reach);  // first, so that a tile that starts again leaves no trace
  call.run(choices_.range, choices_.group);
}

CLESPAN_DECL std::size_t kernel::compile_for(std::span<const detail::kernel_value> values) const {
  return detail::kernel_call(*state_, values).variant().group_limit;
}

CLESPAN_DECL kernel::kernel(std::shared_ptr<detail::program_state> owner,
                            detail::user_kernel* state, detail::launch_choices choices)
    : program_(std::move(owner)), state_(state), choices_(std::move(choices)) {}

CLESPAN_DECL program::program(const kernel_source& source, const program_options& options)
    : program(embed(&source, 1, options)) {}

CLESPAN_DECL program program::from_embedded(const std::vector<kernel_source>& sources,
                                            const program_options& options) {
  return embed(sources.data(), sources.size(), options);
}

CLESPAN_DECL program program::from_string(std::string_view source, const program_options& options) {
  return make({{options.name.empty() ? "source" : options.name, std::string(source)}}, options);
}

CLESPAN_DECL program program::from_file(const std::filesystem::path& path,
                                        const program_options& options) {
  return read(&path, 1, options);
}

CLESPAN_DECL program program::from_files(const std::vector<std::filesystem::path>& paths,
                                         const program_options& options) {
  return read(paths.data(), paths.size(), options);
}

CLESPAN_DECL program program::from_files(std::initializer_list<std::filesystem::path> paths,
                                         const program_options& options) {
  return read(paths.begin(), paths.size(), options);
}

CLESPAN_DECL const std::string& program::name() const noexcept { return state_->source().name(); }

CLESPAN_DECL std::vector<std::string> program::kernel_names() const {
  const detail::tokens found = detail::kernel_names_in(state_->source());
  std::vector<std::string> names(found.size());
  for (std::size_t index = 0; index < found.size(); ++index) names[index] = found[index];
  return names;
}

CLESPAN_DECL clespan::kernel program::kernel(std::string_view name) const {
  return detail::access::make<clespan::kernel>(state_, &state_->kernel(name),
                                               detail::launch_choices{});
}

CLESPAN_DECL clespan::kernel program::operator[](std::string_view name) const {
  return kernel(name);
}

CLESPAN_DECL clespan::kernel program::kernel() const {
  const detail::tokens names = detail::kernel_names_in(state_->source());
  if (names.size() != 1) {
    detail::fail<argument_error>({"program ", name(), " has ", names.size(), " kernels (",
                                  detail::list_names(names), "); ask for one by name"});
  }
  return kernel(names[0]);
}

CLESPAN_DECL void program::build(const device& where) const {
  detail::device_state& owner = *detail::access::state(where);
  if (!state_->source().uses_dialect()) {
    state_->source().build(owner, "", "");
    return;
  }
  for (const std::string_view each : detail::kernel_names_in(state_->source())) {
    detail::user_kernel& one = state_->kernel(each);
    if (!one.is_dialect()) one.variant(owner, {});
  }
}

CLESPAN_DECL program::program(std::shared_ptr<detail::program_state> state)
    : state_(std::move(state)) {}

CLESPAN_DECL program program::embed(const kernel_source* sources, std::size_t count,
                                    const program_options& options) {
  std::vector<detail::source_file> files;
  for (const kernel_source* source = sources; source != sources + count; ++source) {
    files.push_back({detail::text({source->name, ".cl"}), source->text()});
  }
  return make(files, options);
}

CLESPAN_DECL program program::read(const std::filesystem::path* paths, std::size_t count,
                                   const program_options& options) {
  std::vector<detail::source_file> files;
  for (const std::filesystem::path* path = paths; path != paths + count; ++path) {
    files.push_back({path->string(), detail::read_file(*path)});
  }
  return make(files, options);
}

CLESPAN_DECL program program::make(const std::vector<detail::source_file>& files,
                                   const program_options& options) {
  return program(std::make_shared<detail::program_state>(files, options));
}

}  // namespace clespan
