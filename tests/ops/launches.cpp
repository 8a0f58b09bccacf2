#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include <clespan/engines/stencil.hpp>

#include "neighborhood.hpp"

using namespace reference;
using support::random_pixels;

TEST_CASE("long filters are cut into launches, which changes no result") {
  const auto src = cle::push(random_pixels<float>(cle::shape{20, 70, 131}, 8));
  auto& tuning = cle::detail::device_of(src.stream()).tuning;
  const auto is_filter = [](const std::string& name) {
    return std::ranges::any_of(std::array{"filter_", "sweep", "box_", "median_", "rank_"},
                               [&](const char* start) { return name.starts_with(start); });
  };
  const auto check = [&](const auto& filter) {
    const auto run = [&] {
      const cle::profiler profile(cle::default_device());
      auto result = pulled(filter());
      std::map<std::string, int> launches;
      for (const auto& record : profile.records()) ++launches[std::string(record.name)];
      return std::pair(result, launches);
    };
    const auto [whole, few] = run();
    const auto usual = tuning;
    tuning.steps_per_launch = 1;
    tuning.compute_units = 1;
    const auto [cut, many] = run();
    tuning = usual;
    CHECK(cut == whole);
    int kernels = 0;
    for (const auto& [name, count] : few) {
      if (!is_filter(name)) continue;
      CAPTURE(name);
      CHECK(many.at(name) > count);
      ++kernels;
    }
    CHECK(kernels > 0);
  };
  check([&] { return cle::gaussian_blur(src, 1); });
  check([&] { return cle::gaussian_blur(src, 3); });
  check([&] { return cle::minimum_filter(src, 2); });
  check([&] { return cle::minimum_filter(src, 6); });
  check([&] { return cle::median(src, {0, 0, 2}); });
}

#if CLESPAN_CHECK_KERNELS
TEST_CASE("a debug build checks the arguments of the library's kernels") {
  using namespace cle::detail;
  const auto src = row_of<float>({1, 2, 3});
  const auto dst = junk<float>(src.shape());
  const operation op("test", ref_of(dst));
  const stencil engine(op, ref_of(src),
                       {&kernels::derivatives_cl,
                        cle::pixel_type::float32,
                        cle::pixel_type::float32,
                        {&kernels::eigenvalues_cl}},
                       {});
  const array_ref& out = ref_of(dst);
  REQUIRE_FAILS(engine.run("central_difference", out, 1), cle::error,
                "takes 9 arguments, but was given 8");
  REQUIRE_FAILS(engine.run("central_difference", out, 1, {0.0F}), cle::error,
                "(axis) must be a value of type int");
  REQUIRE_FAILS(engine.run("hessian_eigenvalues", out, 1, {1, 0, 1, reads(out), writes(out)}),
                cle::error, "(second) must be writes()");
  const stencil bins(op, ref_of(src), {&kernels::clahe_cl, cle::pixel_type::uint8}, {});
  REQUIRE_FAILS(bins.run("clahe_bins", out, 1, {0.0F, 0, 1.0F}), cle::error,
                "(least) must be a value of type float");
  engine.run("central_difference", out, 1, {0});
  CHECK(local::agree(dst, {1, 1, 1}));
}
#endif
