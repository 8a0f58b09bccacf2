#include <support/support.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <utility>
#include <vector>

#include "module.hpp"

TEST_CASE("two modules share one clespan") {
  const bool swapped = GENERATE(false, true);
  const module_calls first = swapped ? plain_module() : throwing_module();
  const module_calls second = swapped ? throwing_module() : plain_module();
  const cle::device device = first.default_device();

  SECTION("an array made in one is used and freed in the other") {
    const auto before = device.memory().used_bytes;
    auto array = first.make(1001, 2.0F);
    CHECK(support::values_of(cle::pull(second.add(array, 3.0F))) == std::vector(1001, 5.0F));
    CHECK(second.default_device().memory().used_bytes > before);
    second.consume(std::move(array));
    CHECK(device.memory().used_bytes == before);
  }

  SECTION("a device selected in one is the default of all") {
    for (const cle::device& chosen : cle::devices()) {
      first.select(chosen);
      CHECK(second.default_device() == chosen);
      CHECK(cle::default_device() == chosen);
    }
    first.select(device);
  }

  SECTION("a program built for one serves the other") {
    const auto array = first.make(7, 1.0F);
    first.add(array, 1.0F);
    const auto before = device.programs();
    second.add(array, 1.0F);
    CHECK(device.programs().compiled == before.compiled);
    CHECK(device.programs().loaded == before.loaded);
  }

  SECTION("the compiled mode shares the pool and the programs of the header-only mode") {
    const auto array = first.make(1001, 1.0F);
    first.add(array, 1.0F);
    const auto programs = device.programs();
    const auto used = device.memory().used_bytes;
    const auto sum = cle::add_image_and_scalar(array, 1.0F);
    CHECK(support::values_of(cle::pull(sum)) == std::vector(1001, 2.0F));
    CHECK(sum.stream() == array.stream());
    CHECK(second.default_device().memory().used_bytes > used);
    CHECK(device.programs().compiled + device.programs().loaded ==
          programs.compiled + programs.loaded);
  }

  SECTION("a failure is clespan's error, whatever the bindings were told") {
    REQUIRE_FAILS(first.fail_in_driver(), cle::device_error, "creating a stream");
  }
}
