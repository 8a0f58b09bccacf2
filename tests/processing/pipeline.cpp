#include <support/support.hpp>

#include <optional>
#include <sstream>

#include <clespan/core.hpp>
#include <clespan/ops/pointwise/arithmetic.hpp>
#include <clespan/runtime/device_list.hpp>

namespace {

using floats = std::vector<float>;

constexpr const char* source = R"(
kernel void scale(global const float* src, global float* dst, float offset) {
  const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  dst[at] = src[at] * FACTOR + offset;
}
kernel void group_shape(global float* dst) {
  dst[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
      get_local_size(1) * 10 + get_local_size(0);
}
)";

constexpr const char* dialect_source = R"(
const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void negate(IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {
  const int x = get_global_id(0), y = get_global_id(1);
  WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, 0, 0),
              -READ_IMAGE(src, sampler, POS_src_INSTANCE(x, y, 0, 0)).x);
}
)";

cle::program scaling(int factor) {
  return cle::program::from_string(source, {.defines = {{"FACTOR", factor}}});
}

/// Doubles, twice: in, between, out.
struct doubling {
  explicit doubling(cle::device_request request = {}) : plan(std::move(request)) {
    plan.add_program(scaling(2));
  }

  floats run(cle::pipeline& line) const {
    line.run("scale", in, between, 0);
    line.run("scale", between, out, 1);
    return support::values_of(line.pull(out));
  }

  cle::pipeline_plan plan;
  cle::shape<2> extents{2, 3};
  cle::input_key<float, 2> in = plan.add_input("in", extents);
  cle::buffer_key<float, 2> between = plan.add_buffer("between", extents);
  cle::output_key<float, 2> out = plan.add_output("out", extents);
};

cle::device_array<float, 2> filled(float value, const cle::placement& where = {}) {
  auto array = cle::create(cle::shape{2, 3}, where);
  cle::push(floats(6, value), array);
  return array;
}

/// Leaves each device `room` bytes, until it is destroyed.
class tight_budget {
 public:
  tight_budget(const std::vector<cle::device>& devices, std::size_t room) {
    for (const cle::device& each : devices) {
      before_.emplace_back(each, each.memory().budget_bytes);
      each.set_memory_budget(each.memory().used_bytes + room);
    }
  }
  tight_budget(const tight_budget&) = delete;
  tight_budget& operator=(const tight_budget&) = delete;
  ~tight_budget() {
    for (const auto& [each, bytes] : before_) each.set_memory_budget(bytes);
  }

 private:
  std::vector<std::pair<cle::device, std::size_t>> before_;
};

std::size_t used_bytes() { return cle::default_device().memory().used_bytes; }

std::size_t programs_built() {
  const cle::program_report report = cle::default_device().programs();
  return report.compiled + report.loaded;
}

}  // namespace

TEST_CASE("a pipeline compiles and allocates when it is made, and never again") {
  const std::size_t built_before = programs_built();
  cle::pipeline_plan plan;
  const auto in = plan.add_input("in", cle::shape{5, 7});
  const auto out = plan.add_output("out", cle::shape{5, 7});
  plan.add_kernel("triple", scaling(3)["scale"]);
  CHECK(plan.size_bytes() == 280);
  CHECK(programs_built() == built_before);

  cle::pipeline line(plan);
  CHECK(programs_built() == built_before + 1);
  const std::size_t allocations = line.device().memory().allocations;
  cle::host_array<float, 2> result;
  for (unsigned round = 0; round < 5; ++round) {
    const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{5, 7}, round);
    line.push<float>(pixels, in);
    line.run("triple", in, out, round);
    line.pull(out, result);
    floats expected;
    for (const unsigned value : pixels) expected.push_back(static_cast<float>((value * 3) + round));
    CHECK(support::values_of(result) == expected);
  }
  CHECK(line.device().memory().allocations == allocations);
  static_cast<void>(line.clone());
  CHECK(programs_built() == built_before + 1);
}

TEST_CASE("buffers start as zeros, even in recycled memory, and images too") {
  doubling job;
  static_cast<void>(filled(9, cle::stream()));
  const auto none = job.plan.add_buffer<std::int64_t>("none", cle::shape{0, 4});
  std::optional<cle::input_key<std::uint8_t, 3>> texture;
  if (cle::default_device().info().supports_images) {
    texture = job.plan.add_input<std::uint8_t, cle::memory_type::image>("t", cle::shape{2, 3, 5});
  }
  const cle::pipeline line(job.plan);
  CHECK(support::values_of(line.pull(job.in)) == floats(6, 0));
  CHECK(line.clone()[none].shape() == cle::shape{0, 4});
  if (texture) {
    CHECK(support::values_of(line.pull(*texture)) == std::vector<std::uint8_t>(30, 0));
    CHECK(line.clone()[*texture].description().starts_with("uint8 image"));
  }
}

TEST_CASE("options and work-groups are the plan's") {
  doubling job;
  job.plan.add_kernel("triple", scaling(3)["scale"]);
  job.plan.add_kernel("rows", scaling(2)["group_shape"], cle::shape{1, 1});
  const bool has_groups = cle::default_device().info().max_work_group_size >= 2;
  if (has_groups) job.plan.add_kernel("columns", scaling(2)["group_shape"], cle::shape{2, 1});
  cle::pipeline line(job.plan);
  line.run("rows", job.between);
  line.run("triple", job.between, job.out, 0);
  CHECK(support::values_of(line.pull(job.out)) == floats(6, 33));
  line.run(line.kernel("scale").over(cle::shape{1, 2}), job.between, job.out, 0);
  CHECK(support::values_of(line.pull(job.out)) == floats{22, 22, 33, 33, 33, 33});
  if (has_groups) {
    line.run("columns", job.out);
    CHECK(support::values_of(line.pull(job.out)) == floats(6, 21));
  }

  for (const int items : {0, 1 << 20}) {
    doubling bad;
    bad.plan.add_kernel("wide", scaling(2)["scale"], cle::shape{1, items});
    REQUIRE_FAILS(cle::pipeline(bad.plan), cle::shape_error, "'wide' has work-groups of (1, ");
  }
}

TEST_CASE("access is enforced") {
  doubling job;
  job.plan.add_program(cle::program::from_string(dialect_source));
  cle::pipeline line(job.plan);
  STATIC_REQUIRE_FALSE(cle::writable<decltype(line[job.in])>);
  STATIC_REQUIRE_FALSE(cle::writable<decltype(std::as_const(line)[job.between])>);
  STATIC_REQUIRE(cle::writable<decltype(line[job.between])>);
  STATIC_REQUIRE(cle::writable<decltype(line.output(job.out))>);

  line.push(floats(6, 4), job.in);
  REQUIRE_FAILS(line.run("scale", job.between, job.in, 0), cle::argument_error, "(dst) is const");
  REQUIRE_FAILS(line.run("scale", job.out, job.between, 0), cle::argument_error, "only read it");
  REQUIRE_FAILS(line.run("negate", job.between, job.in), cle::argument_error, "(dst) is written");
  REQUIRE_FAILS(line.run("negate", job.out, job.between), cle::argument_error, "write-only");
  REQUIRE_FAILS((line[cle::buffer_key<float, 2>("in")]), cle::argument_error,
                "is read-only float32 of rank 2, but the key is for read-write");
  line.run("negate", job.in, job.out);
  CHECK(support::values_of(line.pull(job.out)) == floats(6, -4));
}

TEST_CASE("ready-made operations take the buffers, on the pipeline's stream") {
  const doubling job;
  cle::pipeline line(job.plan);
  line.adopt(job.in, filled(4).view());
  line.profiler().start();
  cle::add_image_and_scalar(line[job.in], line[job.between], 1.0f);
  cle::add_image_and_scalar(line[job.between], line.output(job.out), 10.0f);
  const auto calls = line.profiler().records();
  REQUIRE(calls.size() == 2);
  CHECK(calls[1].kind == cle::profile_kind::kernel);
  CHECK(support::values_of(line.pull(job.out)) == floats(6, 15));
}

TEST_CASE("wrong names and keys are refused") {
  doubling job;
  REQUIRE_FAILS(job.plan.add_buffer("in", cle::shape{1}), cle::argument_error, "a buffer 'in'");
  REQUIRE_FAILS(job.plan.add_program(scaling(2)), cle::argument_error, "a kernel 'scale'");
  REQUIRE_FAILS(job.plan.add_buffer("vast", cle::shape{SIZE_MAX / 2, 4}), cle::shape_error,
                "large");
  cle::pipeline line(job.plan);
  REQUIRE_FAILS(line.run("scales"), cle::argument_error, "it has: scale, group_shape");
  REQUIRE_FAILS((line[cle::buffer_key<float, 2>("x")]), cle::argument_error, "in, between, out");
  REQUIRE_FAILS((line[cle::buffer_key<int, 2>("between")]), cle::argument_error, "int32");
  REQUIRE_FAILS((line[cle::buffer_key<float, 3>("between")]), cle::argument_error, "rank 3");
}

TEST_CASE("the device is picked by type, platform and index") {
  CHECK(cle::pipeline_plan().choose_device() == cle::default_device());
  for (const cle::device& each : cle::devices()) {
    const auto pick = [](cle::device_request request) {
      return cle::pipeline_plan(std::move(request)).choose_device();
    };
    const cle::device_info& info = each.info();
    CHECK(pick({.type = info.type}).info().type == info.type);
    CHECK(pick({.platform = cle::detail::lower_case(info.platform).substr(1)}).info().platform ==
          info.platform);
    CHECK(pick({info.type, info.platform, each.index()}) == each);
    const auto other =
        info.type == cle::device_type::gpu ? cle::device_type::cpu : cle::device_type::gpu;
    REQUIRE_FAILS(pick({other, "", each.index()}), cle::device_error, "device at index");
  }
  REQUIRE_FAILS(cle::pipeline(doubling({.platform = "abacus"}).plan), cle::device_error,
                "on platform 'abacus'; there are:");
  REQUIRE_FAILS(cle::pipeline(doubling({.index = 99}).plan), cle::device_error, "at index 99");
}

TEST_CASE("a device without room is passed over") {
  if (cle::devices().size() < 2) SKIP("there is one device");
  const doubling job;
  const tight_budget budget({cle::default_device()}, 700);
  cle::pipeline line(job.plan);
  CHECK(line.device() != cle::default_device());
  line.push(floats(6, 1), job.in);
  CHECK(job.run(line) == floats(6, 5));
}

TEST_CASE("buffers are allocated all or none") {
  const cle::device owner = cle::default_device();
  const doubling job;
  const std::size_t needed = [&] {
    const std::size_t before = used_bytes();
    const cle::pipeline line(job.plan);
    return used_bytes() - before;
  }();
  owner.trim();
  const cle::memory_report before = owner.memory();
  {
    const tight_budget budget(cle::devices(), needed - 1);
    REQUIRE_FAILS(cle::pipeline(job.plan), cle::out_of_memory, std::to_string(needed) + " bytes");
    REQUIRE_FAILS(cle::pipeline(job.plan, owner), cle::out_of_memory, "pipeline: needs");
  }
  doubling vast;
  vast.plan.add_buffer<std::uint8_t>("vast", cle::shape{owner.info().max_buffer_bytes + 1});
  REQUIRE_FAILS(cle::pipeline(vast.plan, owner), cle::out_of_memory, "buffer 'vast'");
  doubling odd;
  odd.plan.add_buffer<std::int64_t, cle::memory_type::image>("odd", cle::shape{2, 2});
  REQUIRE_FAILS(cle::pipeline(odd.plan), cle::unsupported_error, "no int64 images");
  doubling broken;
  broken.plan.add_program(cle::program::from_string("kernel void f(global int* a) { *a = b; }"));
  REQUIRE_FAILS(cle::pipeline(broken.plan), cle::build_error, "building source");
  REQUIRE_FAILS(cle::pipeline(doubling({.spare_bytes = SIZE_MAX}).plan), cle::out_of_memory,
                "room");
  CHECK(owner.memory().allocations == before.allocations);

  const tight_budget budget(cle::devices(), needed);
  REQUIRE_FAILS(cle::pipeline(doubling({.spare_bytes = 1}).plan), cle::out_of_memory, "room");
  {
    const cle::pipeline line(job.plan);
    REQUIRE_FAILS(line.clone(), cle::out_of_memory, "pipeline: needs");
  }
  CHECK(used_bytes() == before.used_bytes);
}

TEST_CASE("an allocation that fails after the check leaves nothing behind") {
  const std::size_t before = used_bytes();
  const cle::detail::pipeline_buffer buffer{
      "b", {}, {}, {nullptr, cle::pixel_type::uint8, {256}, 0, {}}};
  const tight_budget budget({cle::default_device()}, 600);  // as if another thread took the rest
  REQUIRE_FAILS(cle::detail::allocate_all(cle::stream(), {buffer, buffer, buffer}),
                cle::out_of_memory, "buffer 'b'");
  CHECK(used_bytes() == before);
}

TEST_CASE("an adopted input is shared, and never written") {
  const doubling job;
  cle::pipeline line(job.plan);
  auto mine = filled(1);
  const std::size_t before = used_bytes();
  line.adopt(job.in, mine);
  CHECK(used_bytes() < before);
  CHECK(mine.stream() == cle::default_device().default_stream());
  CHECK(job.run(line) == floats(6, 5));
  cle::pipeline twin = line.clone();
  cle::push(floats(6, 2), mine);
  CHECK(job.run(line) == floats(6, 9));
  CHECK(job.run(twin) == floats(6, 9));
  REQUIRE_FAILS(line.push(floats(6, 0), job.in), cle::argument_error, "shared input");

  twin.adopt(job.in, line.output(job.out));  // a chain, across two streams
  cle::push(floats(6, 3), mine);
  static_cast<void>(job.run(line));
  CHECK(job.run(twin) == floats(6, 53));

  line.adopt(job.in, filled(7));  // moved in, so the pipeline's own
  CHECK(line[job.in].stream() == line.stream());
  line.push(floats(6, 0), job.in);
  CHECK(job.run(line) == floats(6, 1));
}

TEST_CASE("an adopted output is written in place, but not by clones") {
  const doubling job;
  cle::pipeline line(job.plan);
  auto stack = cle::create(cle::shape{2, 2, 3});
  cle::push(floats(12, -1), stack);
  line.adopt(job.out, stack.slice(1, 1));
  CHECK(stack.stream() == line.stream());
  static_cast<void>(job.run(line));
  cle::pipeline twin = line.clone();
  twin.push(floats(6, 1), job.in);
  CHECK(job.run(twin) == floats(6, 5));
  CHECK(support::values_of(cle::pull(stack)) == floats{-1, -1, -1, 1, 1, 1, -1, -1, -1, 1, 1, 1});

  REQUIRE_FAILS(line.adopt(job.in, cle::create(cle::shape{3, 2})), cle::shape_error, "(3, 2)");
  CHECK(job.run(line) == floats(6, 1));
}

TEST_CASE("a plan's adopted input decides the device") {
  const cl::Device native = cle::default_device().native();
  const cle::device theirs = cle::borrow_device(cl::Context(native), native);
  doubling job;
  const auto table = job.plan.add_input("table", filled(3, theirs));
  CHECK(job.plan.size_bytes() == 72);
  cle::pipeline line(job.plan);
  CHECK(line.device() == theirs);
  line.run("scale", table, job.out, 0);
  CHECK(support::values_of(line.pull(job.out)) == floats(6, 6));
  REQUIRE_FAILS(line.adopt(job.in, filled(1)), cle::argument_error, "another context");
  REQUIRE_FAILS(cle::pipeline(job.plan, cle::default_device()), cle::argument_error, "'table'");

  cle::pipeline_plan elsewhere({.index = theirs.index() + 1});
  elsewhere.add_input("table", line[table]);
  REQUIRE_FAILS(elsewhere.choose_device(), cle::device_error, "does not match");
}

TEST_CASE("a clone has copies of the buffers, and a stream and profiler of its own") {
  const doubling job;
  cle::pipeline line(job.plan);
  const floats ones(6, 1);
  line.push_async(ones, job.in);
  CHECK_FALSE(line.profiler().recording());
  line.stream().finish();
  line.profiler().start();
  cle::pipeline twin = line.clone();
  line.push(floats(6, 2), job.in);
  CHECK(twin.stream() != line.stream());
  CHECK(job.run(twin) == floats(6, 5));
  CHECK(job.run(line) == floats(6, 9));
  CHECK(twin.profiler().records().empty());

  std::string calls;
  for (const auto& call : line.profiler().records()) {
    calls += call.name + (call.kind == cle::profile_kind::kernel && call.timed ? "() " : " ");
  }
  CHECK(calls == "push scale() scale() pull ");
  floats result(6);
  twin.pull_async(job.out, result).wait();
  CHECK(result == floats(6, 5));
}

TEST_CASE("all is freed on destruction, with work still queued") {
  const std::size_t before = used_bytes();
  const doubling job;
  cle::device_view<float, 2> kept;
  for (int round = 0; round < 50; ++round) {
    cle::pipeline first(job.plan);
    cle::pipeline line = std::move(first);
    line.profiler().start();
    line.run("scale", job.in, job.out, round);
    kept = line.output(job.out);
  }
  CHECK(support::values_of(cle::pull(kept)) == floats(6, 49));
  kept = {};
  CHECK(used_bytes() == before);
}

TEST_CASE("a pipeline describes itself") {
  std::ostringstream words;
  words << cle::pipeline(doubling().plan, cle::default_device().default_stream());
  CHECK_THAT(words.str(), Catch::Matchers::ContainsSubstring(
                              "  out: write-only float32 of rank 2, shape (2, 3), 24 bytes\n"
                              "  scale: kernel\n"));
}
