#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/expr/fused_input.hpp>

namespace clespan::detail {

CLESPAN_DECL term divided_index(const term& x, std::uint64_t divisor, bool remainder) {
  const auto shift = static_cast<std::uint32_t>(std::bit_width(divisor - 1));
  std::uint64_t magic = 0;  // 2^(63 + shift) / divisor, by long division
  std::uint64_t rest = 1;
  for (std::uint32_t bit = 0; bit < 64 + shift; ++bit) {
    magic = (2 * magic) + (rest >= divisor ? 1 : 0);
    rest = 2 * (rest >= divisor ? rest - divisor : rest);
  }
  const term quotient =
      formula(pixel_type::int64, "mul_hi(2 * (ulong)a, b) >> c", {x, magic + 1, shift});
  return remainder ? formula(pixel_type::int64, "a - b * c", {x, quotient, divisor}) : quotient;
}

CLESPAN_DECL fused_input::fused_input(const operation& op, const term& value, const dims& extents,
                                      std::string_view argument_name)
    : op_(&op), argument_name_(argument_name), extents_(extents), type_(value.type()) {
  if (dims joint = extents;
      value.extents() != extents && (!broadcast(joint, value.extents()) || joint != extents)) {
    require_shape(op.name(), argument_name, value.extents(), extents);
  }
  steps_.reserve(8);
  result_ = step_of(value.is_scalar() ? convert(value, type_) : value);
  lanes_ = (std::min)(lanes_, 16 / facts(type_).bytes);
}

CLESPAN_DECL compiled_program& fused_input::build(std::initializer_list<const kernel_source*> files,
                                                  macros definitions) const {
  if (needs_double_) definitions.type("EXPR_WIDEST", pixel_type::float64);
  return op_->build(files, definitions, key_, [&](program_text& program) {
    print(program.source);
    // Drivers may otherwise be 2.5 ulp off, so that 6 / 3 truncates to 1.
    const auto abilities = query<cl_device_fp_config>(clGetDeviceInfo, op_->device().id,
                                                      cl_device_info{CL_DEVICE_SINGLE_FP_CONFIG});
    if ((abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
      append_text(program.options, {" -cl-fp32-correctly-rounded-divide-sqrt"});
    }
  });
}

CLESPAN_DECL std::vector<argument> fused_input::arguments(
    std::initializer_list<argument> own) const {
  std::vector<argument> all;
  all.reserve(own.size() + parameters_);
  all.insert(all.end(), own);
  for (const step& each : steps_) {
    if (each.is_array()) all.push_back(reads(each.buffer()));
    if (each.node().kind == role::constant) all.push_back(value_of(each.node()));
  }
  return all;
}

CLESPAN_DECL bool fused_input::conflicts_with(const array_ref& dst, bool in_place) const {
  for (const step& each : steps_) {
    if (!each.is_array()) continue;
    const array_ref& src = each.buffer();
    const bool same = in_place && each.node().kind == role::pixels && src.memory == dst.memory &&
                      src.type == dst.type;
    if (!same && may_overlap(src, dst)) return true;
  }
  return false;
}

CLESPAN_DECL bool fused_input::same_leaf(const term_node& a, const term_node& b) {
  if (a.kind != b.kind || a.type != b.type) return false;
  return a.kind == role::index || (a.kind == role::coordinate && a.bits == b.bits) ||
         (a.kind == role::pixels && a.array.memory == b.array.memory &&
          a.array.offset == b.array.offset && a.array.extents == b.array.extents &&
          a.array.strides == b.array.strides);
}

CLESPAN_DECL void fused_input::add_parameter(std::size_t bytes) {
  constexpr std::size_t most_bytes = 896;  // every device takes 1024, with the kernel's own
  ++parameters_;
  parameter_bytes_ = (divide_up(parameter_bytes_, bytes) + 1) * bytes;
  if (parameter_bytes_ > most_bytes) {
    fail<argument_error>({op_->name(), ": the arrays and scalars of the expression need more than ",
                          most_bytes, " bytes of kernel arguments; evaluate() a part first"});
  }
}

CLESPAN_DECL std::size_t fused_input::step_of(const term& value) {
  const term_node& node = value.node();
  const bool is_smaller = node.kind == role::pixels && node.array.extents != extents_;
  if (is_smaller || node.kind == role::coordinate) {
    for (const auto& [leaf, known] : indexed_) {
      if (same_leaf(leaf.node(), node)) return known;
    }
    const std::size_t found = step_of(is_smaller ? repeated(node.array) : coordinate(node.bits, 1));
    indexed_.push_back({value, found});
    return found;
  }
  for (std::size_t known = 0; known < steps_.size(); ++known) {
    if (&steps_[known].node() == &node || same_leaf(steps_[known].node(), node)) return known;
  }
  step next{value, {}};
  for (const term& operand : node.operands) next.operands.push_back(step_of(operand));
  if (next.is_array() && node.array.memory &&
      (!node.array.is_plain() || &node.array.memory->device() != &op_->device())) {
    next.staged = op_->input(argument_name_, node.array);
  }
  if (node.kind == role::pixels) lanes_ = (std::min)(lanes_, 16 / node.array.pixel_bytes());
  if (next.is_array()) add_parameter(sizeof(std::uint64_t));
  if (node.kind == role::constant) add_parameter(facts(node.type).bytes);
  needs_double_ = needs_double_ || node.type == pixel_type::float64;
  const char kind[] = {static_cast<char>('a' + static_cast<int>(node.kind)),
                       static_cast<char>('0' + static_cast<int>(node.type))};
  append_text(key_, {std::string_view(kind, 2)});
  for (const std::size_t operand : next.operands) append_text(key_, {operand, ","});
  append_text(key_, {node.code, std::string_view("\0", 1)});
  steps_.push_back(std::move(next));
  return steps_.size() - 1;
}

CLESPAN_DECL term fused_input::coordinate(std::size_t from_last, std::size_t count) const {
  if (from_last >= extents_.size()) return constant_term(pixel_type::int64, 0);
  std::uint64_t stride = 1;
  std::uint64_t period = 1;
  for (std::size_t back = 0; back < from_last + count; ++back) {
    (back < from_last ? stride : period) *=
        (std::max)(extents_[extents_.size() - 1 - back], std::size_t{1});
  }
  const term slow = from_last == 0 ? index_term() : divided_index(index_term(), stride, false);
  return from_last + count == extents_.size() ? slow : divided_index(slow, period, true);
}

CLESPAN_DECL term fused_input::repeated(const array_ref& array) const {
  const std::size_t rank = array.extents.size();
  const auto extent = [&](std::size_t back) { return array.extents[rank - 1 - back]; };
  term offset = constant_term(pixel_type::int64, 0);
  std::uint64_t stride = 1;
  for (std::size_t back = 0; back < rank; ++back) {
    const std::size_t first = back;
    const std::uint64_t first_stride = stride;
    for (; back < rank && extent(back) == extents_[extents_.size() - 1 - back]; ++back) {
      stride *= extent(back);
    }
    if (back == first) continue;
    const term part = coordinate(first, back - first);
    offset =
        first == 0 ? part : formula(pixel_type::int64, "a + b * c", {offset, part, first_stride});
  }
  return formula(array.type, "a[b]", {table_term(array), offset});
}

CLESPAN_DECL argument fused_input::value_of(const term_node& constant) {
  const auto real = std::bit_cast<double>(constant.bits);
  if (constant.type == pixel_type::float32) return static_cast<float>(real);
  if (constant.type == pixel_type::float64) return real;
  const std::size_t bytes = facts(constant.type).bytes;
  if (bytes == 1) return static_cast<std::uint8_t>(constant.bits);
  if (bytes == 2) return static_cast<std::uint16_t>(constant.bits);
  if (bytes == 4) return static_cast<std::uint32_t>(constant.bits);
  return constant.bits;
}

CLESPAN_DECL void fused_input::print_step(std::size_t n, std::string* out) const {
  const term_node& node = steps_[n].node();
  const text_piece type = facts(node.type).opencl_name;
  if (node.kind == role::pixels) {
    const std::size_t bytes = lanes_ * node.array.pixel_bytes();
    append_text(out[parameters], {", global const ", type, "* expr_in", n});
    append_text(out[arguments_on], {", expr_in", n});
    append_text(out[members], {" PACK_OF(", type, ", ", bytes, ") in", n, ";"});
    append_text(out[loads],
                {" pack.in", n, ".bits = LOAD_PACK(", bytes, ", expr_in", n, " + i, 0);"});
    print_variable(out[pixel_reads], "  const ", n);
    append_text(out[pixel_reads], {" = expr_in", n, "[i];"});
    print_variable(out[lane_reads], "  const ", n);
    append_text(out[lane_reads], {" = pack->in", n, ".at[lane];"});
  } else if (node.kind == role::index) {
    print_variable(out[body], "  const ", n);
    append_text(out[body], {" = i;"});
  } else if (node.kind == role::call) {
    append_text(out[functions], {"INLINE ", type, " expr_step", n, "("});
    print_variable(out[body], "  const ", n);
    append_text(out[body], {" = expr_step", n, "("});
    for (std::size_t k = 0; k < steps_[n].operands.size(); ++k) {
      const std::size_t operand = steps_[n].operands[k];
      const char* comma = k == 0 ? "" : ", ";
      const char name = static_cast<char>('a' + k);
      print_type(out[functions], comma, operand);
      append_text(out[functions], {" ", std::string_view(&name, 1)});
      append_text(out[body], {comma, "expr_", operand});
    }
    append_text(out[functions], {") { return (\n", node.code, "\n); }\n"});
    append_text(out[body], {");"});
  } else {
    print_variable(out[parameters], ", ", n);
    append_text(out[arguments_on], {", expr_", n});
  }
}

CLESPAN_DECL void fused_input::print_type(std::string& out, const char* before,
                                          std::size_t n) const {
  const bool is_table = steps_[n].node().kind == role::table;
  append_text(out, {before, is_table ? "global const " : "",
                    facts(steps_[n].node().type).opencl_name, is_table ? "*" : ""});
}

CLESPAN_DECL void fused_input::print_variable(std::string& out, const char* before,
                                              std::size_t n) const {
  print_type(out, before, n);
  append_text(out, {" expr_", n});
}

CLESPAN_DECL void fused_input::print(std::string& source) const {
  static constexpr const char* names[] = {"EXPR_PARAMETERS", "EXPR_ARGUMENTS",   "EXPR_MEMBERS",
                                          "EXPR_LOADS",      "EXPR_PIXEL_READS", "EXPR_LANE_READS",
                                          "EXPR_STEPS"};
  std::string out[functions + 1];
  for (std::size_t n = 0; n < steps_.size(); ++n) print_step(n, out);
  append_text(out[body], {" return expr_", result_, ";"});
  macros parts;
  parts.type("EXPR", type_).set("EXPR_LANES", lanes_);
  parts.set("EXPR_PACK", lanes_ * facts(type_).bytes);
  for (std::size_t part = 0; part < functions; ++part) parts.set(names[part], out[part]);
  append_text(source, {kernels::exact_cl.text(), "#line 1 \"expression\"\n", out[functions],
                       parts.lines(), kernels::fused_input_cl.text()});
}

}  // namespace clespan::detail
