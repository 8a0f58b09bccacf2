#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <clespan/base/halo.hpp>
#include <clespan/launch/argument_check.hpp>
#include <clespan/launch/user_kernel.hpp>

namespace clespan::detail {

/// One call of a user's kernel. Constructing it compiles the kernel and checks the arguments.
class kernel_call {
 public:
  kernel_call(user_kernel& kernel, std::span<const kernel_value> values);

  [[nodiscard]] const kernel_variant& variant() const { return *variant_; }

  /// Over `asked_range` in work-groups of `asked_group`. Either is chosen here if it is empty.
  void run(const dims& asked_range, const dims& asked_group) const;

  /// Tells the tile that this thread works on, if any, what the kernel read and wrote.
  void note_reach(const std::optional<halo>& stated) const;

 private:
  [[nodiscard]] bool is_array(std::size_t index) const {
    return values_[index].kind == value_kind::array;
  }
  [[nodiscard]] bool is_written(std::size_t index) const {
    return roles_[index] != array_role::input;
  }
  [[nodiscard]] bool is_dialect_array(std::size_t index) const {
    return kernel_->is_dialect() && kernel_->dialect().parameters[index].is_array;
  }
  [[nodiscard]] placed_value placed(std::size_t index) const;

  [[nodiscard]] device_state& choose_device() const;

  template <class Parameter>
  void require_count(const std::vector<Parameter>& parameters) const {
    if (parameters.size() == values_.size()) return;
    tokens names;
    for (const Parameter& each : parameters) names.push_back(each.name);
    fail<argument_error>({kernel_->name(), ": takes ", parameters.size(), " arguments (",
                          list_names(names), "), but was given ", values_.size()});
  }

  void require_one_device() const;

  void require_local_memory() const;

  void settle_role(std::size_t index, array_role in_source);

  std::vector<dialect_array> dialect_arrays();

  void bind(std::size_t index);

  [[nodiscard]] std::size_t find_anchor() const;

  [[nodiscard]] dims default_range(std::size_t anchor) const;

  [[nodiscard]] triple choose_group(const dims& range, const dims& asked) const;

  [[nodiscard]] bool is_overwritten(std::size_t index) const;

  [[nodiscard]] std::vector<array_ref> stage(const stream& line) const;

  [[nodiscard]] std::vector<argument> arguments(const std::vector<array_ref>& copies) const;

  user_kernel* kernel_;
  std::span<const kernel_value> values_;
  std::vector<array_role> roles_;
  std::vector<argument> bound_;
  device_state* device_ = nullptr;
  const kernel_variant* variant_ = nullptr;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/kernel_call.ipp>
#endif
