#pragma once

/// \file
/// Named comparisons and logic. Each operation writes `dst`, or without one returns a new uint8
/// array. Integers compare exactly. All throw shape_error if the shapes differ.

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void compare_images(call& user, const term& src1, binary relation);
void compare_with_constant(call& user, const scalar& value, binary relation);
void binary_and(call& user, const term& src1);
void binary_or(call& user, const term& src1);
void binary_xor(call& user, const term& src1);
void binary_subtract(call& user, const term& src1);
}  // namespace detail

/// 1 where `src0 == src1`, else 0.
CLESPAN_OPERATION(equal, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1),
                  binary::equal);

/// 1 where `src == scalar`, else 0.
CLESPAN_OPERATION(equal_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar, binary::equal);

/// 1 where `src0 != src1`, else 0.
CLESPAN_OPERATION(not_equal, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1),
                  binary::not_equal);

/// 1 where `src != scalar`, else 0.
CLESPAN_OPERATION(not_equal_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar, binary::not_equal);

/// 1 where `src0 > src1`, else 0.
CLESPAN_OPERATION(greater, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1),
                  binary::greater);

/// 1 where `src > scalar`, else 0.
CLESPAN_OPERATION(greater_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar, binary::greater);

/// 1 where `src0 >= src1`, else 0.
CLESPAN_OPERATION(greater_or_equal, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1),
                  binary::greater_or_equal);

/// 1 where `src >= scalar`, else 0.
CLESPAN_OPERATION(greater_or_equal_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar,
                  binary::greater_or_equal);

/// 1 where `src0 < src1`, else 0.
CLESPAN_OPERATION(smaller, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1), binary::less);

/// 1 where `src < scalar`, else 0.
CLESPAN_OPERATION(smaller_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar, binary::less);

/// 1 where `src0 <= src1`, else 0.
CLESPAN_OPERATION(smaller_or_equal, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, compare_images, src0, of_rank_of<Src>(src1),
                  binary::less_or_equal);

/// 1 where `src <= scalar`, else 0.
CLESPAN_OPERATION(smaller_or_equal_constant, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<std::uint8_t>, compare_with_constant, src, scalar, binary::less_or_equal);

/// 1 where both are other than 0, else 0.
CLESPAN_OPERATION(binary_and, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, detail::binary_and, src0, of_rank_of<Src>(src1));

/// 1 where either is other than 0, else 0.
CLESPAN_OPERATION(binary_or, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, detail::binary_or, src0, of_rank_of<Src>(src1));

/// 1 where exactly one is other than 0, else 0.
CLESPAN_OPERATION(binary_xor, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, detail::binary_xor, src0, of_rank_of<Src>(src1));

/// 1 where `src1` is 0 and `src0` is other than 0, else 0.
CLESPAN_OPERATION(binary_subtract, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint8_t>, detail::binary_subtract, src0, of_rank_of<Src>(src1));

/// 1 where `src` is 0, else 0.
CLESPAN_OPERATION(binary_not, (const Src& src), (), returns<std::uint8_t>, compare_with_constant,
                  src, scalar(0), binary::equal);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/comparison.ipp>
#endif
