// Where a program's text comes from, its options, its errors and its cache.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <locale>
#include <string>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/core.hpp>
#include <clespan/launch/user_source.hpp>
#include <test_kernels/registry.hpp>

#include "launch/pixels.hpp"
#include "support/support.hpp"

using cle::argument_error;
using cle::build_error;
using cle::program;
using cle::shape;
using cle::detail::write_file;
using support::filled;
using support::values_of;

namespace {

int first_pixel_after(const cle::kernel& kernel) {
  auto dst = filled<int>(shape{1}, 0);
  kernel(dst);
  return cle::pull(dst)(0);
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("embedded files") {
  using test_kernels::registry;
  STATIC_REQUIRE(registry.size() == 2);
  STATIC_REQUIRE_FALSE(registry.contains("missing"));
  const auto both = program::from_embedded({registry["helpers"], registry.at("answer")});
  CHECK(both.name() == "helpers.cl + answer.cl");
  CHECK(first_pixel_after(both.kernel()) == 42);
  REQUIRE_FAILS(registry.at("missing"), argument_error, "missing");
}

TEST_CASE("files are joined in order, whatever their line ends") {
  const support::scratch_folder folder;
  write_file(folder / "a.cl", "\xEF\xBB\xBF// 5 \xC2\xB5m\r\n#define SIX \\\r\n 6\r\n// C:\\");
  write_file(folder / "b.cl", "kernel void k(global int* dst) {\r*dst = SIX * 7; }");
  CHECK(first_pixel_after(program::from_files({folder / "a.cl", folder / "b.cl"})["k"]) == 42);

  REQUIRE_FAILS(program::from_file(folder / "c.cl"), cle::io_error, "c.cl");
  REQUIRE_FAILS(program::from_files({"no first.cl", "no second.cl"}), cle::io_error, "no first.cl");
  REQUIRE_FAILS(program::from_files({}), argument_error, "empty");
  write_file(folder / "utf16.cl", std::string("k\0e\0", 4));
  REQUIRE_FAILS(program::from_file(folder / "utf16.cl"), argument_error, "zero byte");
}

TEST_CASE("an included file is read again by each new program") {
  const support::scratch_folder folder;
  const cle::program_options options{.flags = "-I " + folder.path().string()};
  if (options.flags.find(' ', 3) != std::string::npos) SKIP("drivers split paths at spaces");
  for (const int value : {1, 2}) {
    write_file(folder / "part.h",
               "kernel void k(global int* dst) { *dst = " + std::to_string(value) + "; }\n");
    CHECK(first_pixel_after(program::from_string("#include \"part.h\"", options)["k"]) == value);
  }
}

TEST_CASE("kernels are found by name") {
  const auto several = program::from_string(R"(
    // kernel void commented(global int* dst) {}
    #define MAKE(n) kernel void made_##n(global int* dst) { *dst = n; }
    constant char brace[] = "}";
    int helper(void) { return '{'; }
    __kernel void first(global int* dst);
    MAKE(7)
    __attribute__((vec_type_hint(int))) __kernel void first(global int* dst) { *dst = helper(); }
    void kernel second(global int* dst) { *dst = 2; })");
  CHECK(several.kernel_names() == std::vector<std::string>{"first", "second"});
  CHECK(first_pixel_after(several["first"]) == '{');
  CHECK(first_pixel_after(several["made_7"]) == 7);
  REQUIRE_FAILS(first_pixel_after(several["helper"]), argument_error, "first, made_7, second");
  REQUIRE_FAILS(several.kernel(), argument_error, "has 2 kernels (first, second)");
  REQUIRE_FAILS(program::from_string("kernel void blur() {}")["blurr"], argument_error,
                "has no kernel 'blurr'; it has: blur");
  REQUIRE_FAILS(program::from_string("").kernel(), argument_error, "has 0 kernels");
}

TEST_CASE("a source that is cut off anywhere is left for the compiler to judge") {
  const std::string whole =
      "#define F(x) \\\n x##y\n/* } */ typedef int t; constant char c[] = \"\\\"{\"; // {\n"
      "__attribute__((a(1))) kernel void k(IMAGE_a_TYPE a, t b) { F(a[get_global_id(0)]) = '}'; }";
  const std::size_t body = whole.find("{ F");
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    CAPTURE(cut);
    const auto start = program::from_string(whole.substr(0, cut));
    CHECK(start.kernel_names().size() == (cut > body ? 1U : 0U));
    if (cut > body) CHECK(start.kernel().name() == "k");
    CHECK(program::from_string(whole.substr(cut)).kernel_names().size() <= 1);
  }
}

TEST_CASE("defines are exact in any locale") {
  const std::locale old = std::locale::global(std::locale(std::locale(), new decimal_comma()));
  const cle::program_options options{
      .defines = {{"TENTH", 0.1f},
                  {"WHOLE", 3.0f},
                  {"TINY", -1e-30f},
                  {"HUGE_ONE", std::numeric_limits<float>::infinity()},
                  {"NEGATIVE", -1234567},
                  {"LOWEST", std::numeric_limits<std::int64_t>::min()},
                  {"HIGHEST", std::numeric_limits<std::uint64_t>::max()},
                  {"YES", true},
                  {"PRESENT"},
                  {"T", cle::pixel_type::float32},
                  {"SQUARE(x)", "((x) * (x))"}},
      .flags = "-D FLAG=5"};
  std::locale::global(old);
  auto dst = filled<float>(shape{8}, 0);
  program::from_string(R"(
    kernel void k(global T* dst) {
      dst[0] = TENTH; dst[1] = 1 / (WHOLE + 1); dst[2] = TINY; dst[3] = isinf(HUGE_ONE);
      dst[4] = 1-NEGATIVE; dst[5] = LOWEST == LONG_MIN && LOWEST < 0 && HIGHEST == ULONG_MAX;
      dst[6] = YES + PRESENT; dst[7] = SQUARE(FLAG);
    })",
                       options)
      .kernel()
      .over(shape{1})(dst);
  CHECK(values_of(cle::pull(dst)) ==
        std::vector<float>{0.1f, 0.25f, -1e-30f, 1, 1234568, 1, 2, 25});

  REQUIRE_FAILS(cle::define("two words", 1), argument_error, "not the name of a macro");
  REQUIRE_FAILS(cle::define("", 1), argument_error, "not the name of a macro");
  REQUIRE_FAILS(cle::define("F(x) y", 1), argument_error, "not the name of a macro");
  REQUIRE_FAILS(cle::define("A", "1\n#define B"), argument_error, "one line");
  REQUIRE_FAILS(cle::define("A", "1 \\"), argument_error, "one line");
}

TEST_CASE("a build error has the user's file and line") {
  const support::scratch_folder folder;
  write_file(folder / "good.cl", "typedef int whole;\n\n\n");
  write_file(folder / "bad.cl", "\r\nkernel void k(global int* dst) {\r\n  *dst = misspelt;\r\n}");
  const auto joined =
      program::from_files({folder / "good.cl", folder / "bad.cl"}, {.defines = {{"A"}}});
  REQUIRE_FAILS(joined.build(), build_error, "bad.cl:3:");
  REQUIRE_FAILS(joined.build(), build_error, "misspelt");

  const auto dialect = program::from_string(
      "kernel void sound(IMAGE_a_TYPE a) {\n  a[0] = 1;\n}\n"
      "kernel void broken(IMAGE_b_TYPE b) {\n  b[0] = misspelt;\n}\n",
      {.name = "mine.cl"});
  auto dst = filled<int>(shape{1}, 0);
  REQUIRE_FAILS(dialect["broken"](dst), build_error, "mine.cl:5:");
  CHECK(first_pixel_after(dialect["sound"]) == 1);

  REQUIRE_FAILS(program::from_string("kernel void k(IMAGE_a_TYPE a) {")["k"](dst), build_error,
                "source:");
  REQUIRE_FAILS(program::from_string("kernel void k() {}", {.flags = "-no-such-flag"}).build(),
                build_error, "-no-such-flag");
}

TEST_CASE("a log that ignores #line is translated") {
  // Line 1 is the define, 2 and 7 are #line, and two line feeds follow each file.
  const cle::detail::user_source source({{"a.cl", "1\n2\n"}, {"b.cl", "1\n2\n"}},
                                        {.defines = {{"A"}}});
  CHECK(source.with_own_lines(
            "<kernel>:14:5: x\n<kernel>:18:1: y\n<kernel>:3:1: z <kernel>:", "<kernel>", 10) ==
        "a.cl:2:5: x\nb.cl:1:1: y\n<kernel>:3:1: z <kernel>:");
}

TEST_CASE("a program's name stays text") {
  const std::string name = "C:\\new \"?\?/\"\n#error \xC3\xA9\\";
  const auto named =
      program::from_string("kernel void k(global int* dst) { *dst = __LINE__; }", {.name = name});
  CHECK(named.name() == name);
  CHECK(first_pixel_after(named.kernel()) == 1);
}

TEST_CASE("build() compiles ahead of the first launch") {
  const auto early = program::from_string("kernel void early(global int* dst) { *dst = 3; }");
  const std::size_t before = support::programs_built();
  early.build();
  CHECK(support::programs_built() == before + 1);
  CHECK(first_pixel_after(early["early"]) == 3);
  CHECK(support::programs_built() == before + 1);
}

TEST_CASE("a program from the disk cache is checked like a compiled one") {
  // A context of its own has an empty cache in memory, as a new process has.
  const auto check_in_new_context = [] {
    cl_device_id id = cle::default_device().native_handle();
    const cl::Context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
    const cle::device device = cle::borrow_device(context(), id);
    const cle::kernel fill = program::from_string(R"(
      typedef short level;
      kernel void fill(global const int* unused, global level* dst, level value) { *dst = value; })")
                                 .kernel();
    const auto unused = cle::create<int>(shape{1}, device);
    auto dst = filled<std::int16_t>(shape{1}, 0, device);
    REQUIRE_FAILS(fill(unused, dst, 1.5f), argument_error, "(value) must be an integer (short)");
    REQUIRE_FAILS(fill(dst, dst, 1), argument_error, "(unused) must be a buffer of int32");
    fill(unused, dst, 7);
    CHECK(cle::pull(dst)(0) == 7);
    return device.programs();
  };
  check_in_new_context();
  if (cle::detail::environment("CLESPAN_TEST_OWN_CACHE").empty())
    SKIP("the cache is not the test's");
  CHECK(check_in_new_context().loaded == 1);

  std::size_t removed = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cle::detail::cache_directory())) {
    if (cle::detail::read_file(entry.path()).find("\tunused\t") != std::string::npos) {
      removed += std::filesystem::remove(entry.path()) ? 1U : 0U;
    }
  }
  CHECK(removed >= 1);
  CHECK(check_in_new_context().loaded == 1);
}
