#include <support/support.hpp>

#include <atomic>
#include <future>
#include <set>

#include <clespan/core.hpp>

TEST_CASE("clones run on many threads, under one profiler") {
  constexpr int threads = 8;
  constexpr int rounds = 25;
  cle::pipeline_plan plan;
  const auto table = plan.add_input("table", cle::push(std::vector<int>(101, 1000)));
  const auto in = plan.add_input<int>("in", cle::shape{101});
  const auto out = plan.add_output<int>("out", cle::shape{101});
  plan.add_program(cle::program::from_string(R"(
    kernel void add(global const int* a, global const int* b, global int* sum, int more) {
      sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)] + more;
    })"));
  const cle::pipeline original(plan);
  const cle::profiler all(original.device());

  const auto work = [&](int thread) {
    cle::pipeline mine = original.clone();
    mine.profiler().start();
    int right = 0;
    for (int round = 0; round < rounds; ++round) {
      const auto timing = all.scope("round");
      mine.push(std::vector<int>(101, thread * 100), in);
      mine.run("add", table, in, out, round);
      const std::vector<int> expected(101, 1000 + (thread * 100) + round);
      if (support::values_of(mine.pull(out)) == expected) ++right;
      if (round % 10 == 0) static_cast<void>(all.trace());
    }
    return std::pair{right, mine.profiler().records().size()};
  };
  std::vector<std::future<std::pair<int, std::size_t>>> workers;
  workers.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    workers.push_back(std::async(std::launch::async, work, thread));
  }
  for (auto& worker : workers)
    CHECK(worker.get() == std::pair<int, std::size_t>{rounds, 3 * rounds});

  std::set<std::size_t> streams;
  int kernels = 0;
  int scopes = 0;
  for (const auto& call : all.records()) {
    if (call.kind == cle::profile_kind::host_scope) ++scopes;
    if (call.kind != cle::profile_kind::kernel || !call.timed) continue;
    streams.insert(call.track);
    ++kernels;
  }
  CHECK(kernels == threads * rounds);
  CHECK(scopes == threads * rounds);
  CHECK(streams.size() == threads);
}

TEST_CASE("profilers are switched, cleared, made and dropped while other threads work") {
  const cle::profiler steady;
  const cle::profiler restless;
  std::atomic<int> working{3};
  const auto work = [&] {
    const cle::stream line;
    for (int round = 0; round < 100; ++round) {
      const auto timing = restless.scope("round");
      static_cast<void>(cle::push(std::vector<float>(5), line));
    }
    --working;
  };
  std::array<std::future<void>, 3> workers;
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (int round = 0; round < 2000 && working > 0; ++round) {
    const cle::profiler passing;
    restless.stop();
    static_cast<void>(restless.statistics());
    restless.start();
    if (round % 3 == 0) restless.clear();
  }
  for (auto& worker : workers) worker.get();
  const auto rows = steady.statistics();
  REQUIRE(rows.size() == 1);
  CHECK(rows[0].timed_count == 300);
  CHECK(rows[0].bytes == 6000);
}
