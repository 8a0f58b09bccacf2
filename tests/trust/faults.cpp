#include <support/support.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <future>
#include <thread>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <clespan/base/file.hpp>
#include <clespan/core.hpp>
#include <clespan/runtime/device_list.hpp>
#include <clespan/tiles/apply.hpp>

#include "jobs.hpp"
#include "scoped_variable.hpp"
#include "shim.hpp"

using support::values_of;

namespace {

/// A thread keeps the queues that it has used, so whatever counts handles works on a new one.
template <class Job>
auto on_new_thread(const Job& job) {
  return std::async(std::launch::async, job).get();
}

/// The number of handles, once background threads have dropped theirs or been given up on.
std::size_t handles_when_down_to(std::size_t expected) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    cle::detail::release_retired();
    if (shim::live_handles() <= expected) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return shim::live_handles();
}

std::size_t handles_at_rest() {
  cle::default_device().trim();
  return shim::live_handles();
}

/// One call fails, or all of them from that one on, as when a device is lost.
struct fault {
  cl_int status;
  bool lasts;
};

/// Runs `job` with its first call failing, then its second, and so on until it has no more. Each
/// time it must give the right answer or the right error; then `afterwards` runs on a sound driver.
template <class Job, class Afterwards>
void fail_each_call(const fault& kind, const Job& job, const Afterwards& afterwards) {
  std::size_t errors = 0;
  for (std::size_t target = 0;; ++target) {
    std::size_t calls = 0;
    std::string function;
    std::string outcome;
    {
      const shim::scope driver({.fault = [&](std::string_view name) {
        const std::size_t call = calls++;
        if (call == target) function = name;
        return call == target || (kind.lasts && call > target) ? kind.status : CL_SUCCESS;
      }});
      try {
        outcome = on_new_thread(job) ? "right" : "a wrong answer";
      } catch (const cle::out_of_memory& failure) {
        outcome = kind.status == CL_OUT_OF_HOST_MEMORY ? "error" : failure.what();
      } catch (const cle::device_error& failure) {
        const bool says_lost = std::strstr(failure.what(), "was lost") != nullptr;
        outcome = failure.status() == kind.status && says_lost ? "error" : failure.what();
      }
    }
    CAPTURE(kind.status, target, function, outcome);
    REQUIRE((outcome == "right" || (outcome == "error" && !function.empty())));
    afterwards();
    if (function.empty()) {
      CHECK(errors > target / 2);
      return;
    }
    errors += outcome == "error" ? 1U : 0U;
  }
}

fault each_kind_of_fault() {
  return GENERATE(fault{CL_OUT_OF_HOST_MEMORY, false}, fault{CL_OUT_OF_RESOURCES, true});
}

/// Fails the next `times` calls of one function.
shim::behaviour failing(std::string_view function, cl_int status, int times) {
  return {.fault = [=](std::string_view name) mutable {
    return name == function && times-- > 0 ? status : CL_SUCCESS;
  }};
}

std::size_t host_bytes_in_use() {
#if defined(__GLIBC__)
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}

}  // namespace

TEST_CASE("the shim covers every driver function that the library calls") {
  std::size_t calls = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(CLESPAN_HEADERS)) {
    if (!entry.is_regular_file()) continue;
    const std::string code = cle::detail::read_file(entry.path());
    for (std::size_t at = code.find("cl"); at != std::string::npos; at = code.find("cl", at + 1)) {
      std::size_t end = at;
      while (std::isalpha(static_cast<unsigned char>(code[end])) != 0) ++end;
      if (code[at + 2] < 'A' || code[at + 2] > 'Z' || (code[end] != '(' && code[end] != ','))
        continue;
      const std::string function = code.substr(at, end - at);
      if (function == "clEsperanto") continue;
      CAPTURE(entry.path(), function);
      CHECK(shim::covers(function));
      ++calls;
    }
  }
  CHECK(calls > 30);
}

TEST_CASE("each call that lists devices can fail") {
  const std::size_t count = cle::devices().size();
  for (std::size_t target = 0;; ++target) {
    std::size_t calls = 0;
    const shim::scope driver({.fault = [&](std::string_view /*name*/) {
      return calls++ == target ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    }});
    try {
      // A device that cannot be described is left out, and is an error only if no other is left.
      const auto found = cle::detail::discover_devices();
      for (const auto* state : found) delete state;
      REQUIRE_FALSE(found.empty());
      REQUIRE(found.size() <= count);
      if (calls <= target) {
        CHECK(found.size() == count);
        CHECK(calls > 20);
        return;
      }
    } catch (const cle::out_of_memory&) {
      REQUIRE(calls > target);
    }
  }
}

TEST_CASE("each call of a first job can fail, from opening the device to saving the program") {
  const fault kind = each_kind_of_fault();
  const bool cached = GENERATE(false, true);
  const support::scratch_folder cache;
  const scoped_variable place("CLESPAN_CACHE_DIR", cache.path().string());
  const std::size_t before = handles_at_rest();
  auto device = std::make_unique<jobs::cold_device>();
  const auto job = [&] { return jobs::add_amount(device->stream()); };
  const auto afterwards = [&] {
    REQUIRE(on_new_thread(job));
    REQUIRE(device->get().memory().used_bytes == 0);
    device = std::make_unique<jobs::cold_device>();
    REQUIRE(handles_when_down_to(before) == before);
    if (!cached) std::filesystem::remove_all(cache.path());
  };
  afterwards();
  fail_each_call(kind, job, afterwards);
}

TEST_CASE("each call of a pipeline, and of transfers, can fail", "[paths]") {
  const fault kind = each_kind_of_fault();
  const std::size_t before = handles_at_rest();
  {
    const jobs::cold_device device;
    const auto check = [&](const auto& job) {
      const auto afterwards = [&] {
        REQUIRE(device.get().memory().used_bytes == 0);
        REQUIRE(on_new_thread(job));
        device.get().trim();
      };
      afterwards();
      fail_each_call(kind, job, afterwards);
    };
    check([&] { return jobs::count_blocks(device.stream(), 2); });
    check([&] { return jobs::move_pixels(device.stream()); });
  }
  CHECK(handles_when_down_to(before) == before);
}

TEST_CASE("each call of tiled work can fail, on any of its threads", "[paths]") {
  const fault kind = each_kind_of_fault();
  const auto pixels = support::random_pixels<int>(cle::shape{12}, 1);
  const auto job = [&] {
    // The smallest tiles there are: larger ones would get over a lack of memory by shrinking.
    const auto copied = cle::apply_tiled(pixels, [](const auto& tile) { return tile.clone(); },
                                         {.halo = 1, .largest_tile = {4}});
    return values_of(copied) == values_of(pixels);
  };
  REQUIRE(on_new_thread(job));
  fail_each_call(kind, job, [&] {
    REQUIRE(cle::default_device().memory().used_bytes == 0);
    REQUIRE(on_new_thread(job));
  });
}

TEST_CASE("each call that borrows a queue can fail") {
  const fault kind = each_kind_of_fault();
  const cl::Device device = cle::default_device().native();
  const cl::Context context(device);
  const cl::CommandQueue queue = cle::detail::create_queue(context(), device());
  const std::size_t before = handles_at_rest();
  // The context is kept for good once it has been borrowed.
  fail_each_call(
      kind, [&] { return cle::borrow_stream(queue).native_handle() == queue(); },
      [&] { REQUIRE(handles_at_rest() <= before + 1); });
  CHECK(handles_at_rest() == before + 1);
}

TEST_CASE("an allocation that fails at first use is an error, and the next job works") {
  const char* const function = GENERATE("clCreateBuffer", "clEnqueueWriteBuffer",
                                        "clEnqueueNDRangeKernel", "clEnqueueReadBuffer");
  CAPTURE(function);
  const jobs::cold_device device;
  {
    const shim::scope driver(failing(function, CL_MEM_OBJECT_ALLOCATION_FAILURE, 1000));
    REQUIRE_FAILS(jobs::add_amount(device.stream()), cle::out_of_memory, "out of memory");
  }
  CHECK(jobs::add_amount(device.stream()));

  // With idle memory to give up, the caller notices nothing.
  device.get().trim();
  static_cast<void>(cle::create(cle::shape{100'000}, device.get()));
  const shim::scope driver(failing(function, CL_MEM_OBJECT_ALLOCATION_FAILURE, 1));
  CHECK(jobs::add_amount(device.stream()));
  CHECK(device.get().memory().cached_bytes < 100'000);
}

TEST_CASE("an allocation failure that only an event reports is out_of_memory too", "[paths]") {
  const auto array = cle::push(std::vector{1, 2, 3});
  array.stream().finish();
  {
    shim::behaviour late =
        failing("clWaitForEvents", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, 1000);
    late.edit = [](const void* /*event*/, unsigned key, std::span<char> answer) {
      constexpr cl_int cause = CL_MEM_OBJECT_ALLOCATION_FAILURE;
      if (key == CL_EVENT_COMMAND_EXECUTION_STATUS)
        std::memcpy(answer.data(), &cause, sizeof(cause));
    };
    const shim::scope driver(late);
    REQUIRE_FAILS(cle::pull(array), cle::out_of_memory, "pull: the device is out of memory");
  }
  CHECK(values_of(cle::pull(array)) == std::vector{1, 2, 3});
}

TEST_CASE("10000 rounds, some of which throw midway, leave memory flat", "[.rounds]") {
  const cle::device device = cle::default_device();
  const auto run = [&](unsigned rounds) {
    unsigned as_expected = 0;
    for (unsigned round = 0; round < rounds; ++round) {
      const cle::stream line = round % 10 == 0 ? cle::stream() : device.default_stream();
      try {
        if (round % 7 == 3) jobs::fail_midway(line);
        const bool right =
            round % 4 == 0 ? jobs::move_pixels(line) : jobs::count_blocks(line, round);
        as_expected += right && round % 7 != 3 ? 1U : 0U;
      } catch (const cle::argument_error&) {
        as_expected += round % 7 == 3 ? 1U : 0U;
      }
    }
    REQUIRE(as_expected == rounds);
  };
  run(500);
  const cle::memory_report early = device.memory();
  const std::size_t early_handles = shim::live_handles();
  const std::size_t early_host = host_bytes_in_use();
  auto& staging = cle::detail::device_of(device.default_stream()).pinned;
  const std::size_t early_staging = staging.staging_bytes();
  run(10'000);
  const cle::memory_report late = device.memory();
  CHECK(late.used_bytes == 0);
  CHECK(late.peak_bytes == early.peak_bytes);
  // The allowances are for what timing decides, and far below one leak in every hundred rounds.
  CHECK(late.cached_bytes <= 2 * early.cached_bytes);
  CHECK(shim::live_handles() <= early_handles + 50);
  if (early_host == 0) SKIP("this C library does not tell the size of its heap");
  constexpr std::size_t bytes_a_round = 32;
  CHECK(host_bytes_in_use() <=
        early_host + (staging.staging_bytes() - early_staging) + (10'000 * bytes_a_round));
}
