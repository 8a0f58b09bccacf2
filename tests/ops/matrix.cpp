#include <algorithm>
#include <cstdint>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

template <class Dst, class A, class B>
Dst dot(std::initializer_list<A> a, std::initializer_list<B> b) {
  auto dst = junk<Dst>(cle::shape{1, 1});
  cle::multiply_matrix(row_of(a).reshape(cle::shape{1, a.size()}),
                       row_of(b).reshape(cle::shape{b.size(), 1}), dst);
  return pulled(dst)[0];
}

}  // namespace

TEST_CASE("matrix products are the reference's on either side of a tile's edge") {
  for (const auto& [m, k, n] : {point{1, 1, 1}, point{67, 33, 130}, point{3, 1000, 2}}) {
    const auto a = support::random_pixels<float>(cle::shape{m, k}, 4, 0, 9);
    const auto b = support::random_pixels<float>(cle::shape{k, n}, 5, 0, 9);
    std::vector<double> expected;
    for (std::ptrdiff_t i = 0; i < m * n; ++i) {
      double sum = 0;
      for (std::ptrdiff_t j = 0; j < k; ++j) {
        sum += static_cast<double>(a(i / n, j)) * static_cast<double>(b(j, i % n));
      }
      expected.push_back(sum);
    }
    CHECK(first_difference(pulled(cle::multiply_matrix(cle::push(a), cle::push(b))), expected,
                           1e-6 * std::ranges::max(expected)) == -1);
  }
  auto entries = row_of<std::int32_t>({4097, -1, 0, 2});
  const auto square = entries.reshape(cle::shape{2, 2});
  cle::multiply_matrix(square, square, square);
  CHECK(pulled(square) == std::vector<std::int32_t>{16785409, -4099, 0, 4});
  CHECK(pulled(cle::multiply_matrix(cle::create(cle::shape{1, 0}),
                                    cle::create(cle::shape{0, 2}))) == std::vector<float>{0, 0});
  REQUIRE_FAILS(cle::multiply_matrix(square, cle::create(cle::shape{3, 2})), cle::shape_error,
                "matrix2 has shape (3, 2)");
}

TEST_CASE("a product of integers is exact, and saturates rather than wraps") {
  using i32 = std::int32_t;
  using i64 = std::int64_t;
  using u64 = std::uint64_t;
  CHECK(dot<i32, i32, i32>({INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN},
                           {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}) == INT32_MAX);
  CHECK(dot<i32, i32, i32>({-3, 0, 5}, {7, -1, 4}) == -1);
  CHECK(dot<i64, i64, i64>({INT64_MAX, 3}, {2, 1}) == INT64_MAX);
  CHECK(dot<i64, i64, i64>({INT64_MAX, 3}, {-2, 1}) == INT64_MIN);
  CHECK(dot<i64, i64, i64>({INT64_MAX, INT64_MAX, -5}, {INT64_MAX, -INT64_MAX, 1}) == -5);
  CHECK(dot<i64, i64, i64>({INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN},
                           {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN}) == INT64_MAX);
  CHECK(dot<u64, u64, i64>({UINT64_MAX, UINT64_MAX, 2}, {3, -2, -1}) == UINT64_MAX - 2);
  CHECK(dot<u64, u64, i64>({UINT64_MAX}, {-1}) == 0);
}

TEST_CASE("only a square matrix is joined with its mirror image") {
  REQUIRE_FAILS(cle::symmetric_mean_matrix(cle::create(cle::shape{2, 3})), cle::shape_error,
                "must have (2, 2)");
}
