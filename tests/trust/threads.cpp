#include <support/support.hpp>

#include <algorithm>
#include <future>
#include <latch>
#include <numeric>

#include <clespan/core.hpp>

#include "jobs.hpp"

namespace {

/// Starts `job(0)` to `job(7)` at one moment, and counts those that return true.
template <class Job>
int right_of_eight(const Job& job) {
  std::latch start(8);
  std::vector<std::future<bool>> answers;
  answers.reserve(8);
  for (unsigned index = 0; index < 8; ++index) {
    answers.push_back(std::async(std::launch::async, [&, index] {
      start.arrive_and_wait();
      return job(index);
    }));
  }
  int right = 0;
  for (auto& answer : answers) right += answer.get() ? 1 : 0;
  return right;
}

std::vector<int> counting(std::size_t count, unsigned first) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), static_cast<int>(first));
  return values;
}

}  // namespace

TEST_CASE("eight threads from a cold start each get their own answer, and build nothing twice") {
  const jobs::cold_device device;
  // Half share a stream. They stop at different times, so that some end while others work.
  const auto job = [&](unsigned index) {
    const cle::stream line = index % 2 == 0 ? device.stream() : cle::stream(device.get());
    bool right = true;
    for (unsigned round = 0; round <= 2 * index; ++round) {
      right = jobs::count_blocks(line, (index * 7) + round) && right;
    }
    return right;
  };
  CHECK(right_of_eight(job) == 8);
  CHECK(device.get().memory().used_bytes == 0);

  const jobs::cold_device alone;
  REQUIRE(jobs::count_blocks(alone.stream(), 0));
  const auto programs = [](const cle::device& of) {
    return of.programs().compiled + of.programs().loaded;
  };
  CHECK(programs(device.get()) == programs(alone.get()));
}

TEST_CASE("threads transfer, trim, select and report at once") {
  const cle::device device = cle::default_device();
  const auto job = [&](unsigned index) {
    bool right = true;
    for (int round = 0; round < 10; ++round) {
      right = jobs::move_pixels(cle::stream()) && right;
      if (index % 2 == 0) device.trim();
      cle::select_device(cle::devices()[device.index()]);
      right = device.memory().peak_bytes > 0 && right;
    }
    return right;
  };
  CHECK(right_of_eight(job) == 8);
}

TEST_CASE("large transfers share the staging memory") {
  const auto job = [](unsigned index) {
    const std::vector<int> values = counting(1'300'003, index);
    std::vector<int> back(values.size());
    cle::pull<int>(cle::push<double>(values, cle::stream()), back);
    return back == values;
  };
  CHECK(right_of_eight(job) == 8);
}

TEST_CASE("threads read one array at once, and a later write waits for them all") {
  const std::vector<int> values = counting(50'021, 0);
  auto shared = cle::create_like(values);
  for (int round = 0; round < 10; ++round) {
    cle::push(values, shared);
    std::vector<std::vector<double>> copies(8, std::vector<double>(values.size()));
    std::array<cle::event, 8> pulled;
    const auto job = [&](unsigned index) {
      pulled[index] = cle::pull_async<double>(std::as_const(shared), copies[index]);
      return index % 2 == 0 || cle::pull(shared.clone())[index] == values[index];
    };
    CHECK(right_of_eight(job) == 8);
    cle::push(std::vector<int>(values.size()), shared);
    for (std::size_t index = 0; index < 8; ++index) {
      pulled[index].wait();
      REQUIRE(std::equal(values.begin(), values.end(), copies[index].begin()));
    }
  }
}

TEST_CASE("one kernel runs on many streams at once, on grids of every size") {
  const auto fill = cle::program::from_string(
      "kernel void fill(global int* x) { x[get_global_id(0)] = 7; }")["fill"];
  const auto job = [&](unsigned index) {
    const cle::stream line(cle::default_device());
    bool right = true;
    for (std::size_t round = 1; round <= 40; ++round) {
      auto row = cle::create<int>(cle::shape{4096 * (round + index)}, line);
      fill(row);
      right = right && cle::pull(row)[row.size() - 1] == 7;
    }
    return right;
  };
  CHECK(right_of_eight(job) == 8);
}

TEST_CASE("threads write their own slices of one array") {
  auto rows = cle::create<int>(cle::shape{8, 1001});
  const auto job = [&](unsigned index) {
    const auto row = rows.slice(0, index);
    const std::vector<int> values = counting(1001, index * 1001);
    cle::push(values, row);
    return support::values_of(cle::pull(row)) == values;
  };
  CHECK(right_of_eight(job) == 8);
  CHECK(support::values_of(cle::pull(rows)) == counting(8008, 0));
}
