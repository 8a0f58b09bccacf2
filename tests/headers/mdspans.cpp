// Moves pixels through one mdspan implementation. compile_matrix.py builds it for each of three,
// without Catch2, whose library cannot be linked with libc++.
#if defined(USE_STANDARD_MDSPAN)
#include <mdspan>
namespace md = std;
#elif defined(USE_CUDA_MDSPAN)
#include <cuda/std/mdspan>
namespace md = cuda::std;
#else
#include <experimental/mdspan>
namespace md = std::experimental;
#endif

#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

#if defined(USE_CUDA_MDSPAN)
using strides = cuda::std::array<int, 3>;
#else
using strides = std::array<int, 3>;
#endif
using extents = md::extents<int, 3, md::dynamic_extent, 7>;

// So that a dense view does not compile the code for strides.
static_assert(cle::detail::is_plain_block<md::mdspan<float, extents>>);

/// Pushes a view, adds 1000 and pulls into a second one, whose gaps must stay as they were.
template <class Mapping>
bool round_trip(const Mapping& mapping, const char* name) {
  using layout = typename Mapping::layout_type;
  std::vector<std::int32_t> source(static_cast<std::size_t>(mapping.required_span_size()));
  std::iota(source.begin(), source.end(), 0);
  std::vector<std::int32_t> result(source.size(), -1);
  std::vector<std::int32_t> expected = result;
  std::vector<std::int32_t> row_major;
  for (int i = 0; i < 3 * 5 * 7; ++i) {
    const int offset = mapping(i / 35, i / 7 % 5, i % 7);
    row_major.push_back(offset);
    expected[static_cast<std::size_t>(offset)] = offset + 1000;
  }

  const auto array =
      cle::push(md::mdspan<const std::int32_t, extents, layout>(source.data(), mapping));
  auto sum = cle::create_like(array);
  cle::add_image_and_scalar(array, sum, 1000);
  cle::pull(sum, md::mdspan<std::int32_t, extents, layout>(result.data(), mapping));
  std::vector<std::int32_t> pushed(row_major.size());
  cle::pull(array, pushed);

  const bool right =
      array.shape() == cle::shape{3, 5, 7} && pushed == row_major && result == expected;
  if (!right) std::cerr << "wrong pixels through " << name << '\n';
  return right;
}

}  // namespace

int main() {
  const extents size(5);
  const bool right =
      round_trip(md::layout_right::mapping<extents>(size), "layout_right") &&
      round_trip(md::layout_left::mapping<extents>(size), "layout_left") &&
      round_trip(md::layout_stride::mapping<extents>(size, strides{2, 60, 8}), "layout_stride");
  return right ? 0 : 1;
}
