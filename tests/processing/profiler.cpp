#include <support/support.hpp>

#include <catch2/catch_approx.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include <clespan/base/file.hpp>
#include <clespan/core.hpp>
#include <clespan/runtime/profile_clock.hpp>
#include <clespan/runtime/profile_trace.hpp>

#if __has_include(<nlohmann/json.hpp>)
#include <nlohmann/json.hpp>
#endif

namespace {

using Catch::Approx;
using cle::profile_kind;

cl::Event fill(cl_command_queue queue, cl_mem buffer, std::size_t bytes) {
  const cl_uchar zero = 0;
  cl::Event event;
  REQUIRE(clEnqueueFillBuffer(queue, buffer, &zero, 1, 0, bytes, 0, nullptr, &event()) == 0);
  return event;
}

cl::Event fill(const cle::device_array<float, 1>& array) {
  return fill(array.stream().native_handle(), array.native_handle(), array.size_bytes());
}

std::vector<std::string> names_of(const cle::profiler& profile) {
  std::vector<std::string> names;
  for (const auto& call : profile.records()) names.push_back(call.name);
  return names;
}

cle::profile_record call_of(const std::string& name, double start, double end,
                            profile_kind kind = profile_kind::kernel) {
  using time = cle::profile_time;
  return {name, kind, 10, 0, true, time(start), time(end), time(end - start)};
}

/// Holds a stream back until it is opened or destroyed.
class gate {
 public:
  explicit gate(const cle::stream& line)
      : event_(clCreateUserEvent(line.device().context()(), nullptr)) {
    REQUIRE(clEnqueueBarrierWithWaitList(line.native_handle(), 1, &event_(), nullptr) == 0);
  }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { clSetUserEventStatus(event_(), CL_COMPLETE); }

  [[nodiscard]] const cl::Event& event() const { return event_; }

 private:
  cl::Event event_;
};

}  // namespace

TEST_CASE("transfers and copies are recorded in order, with their bytes") {
  const cle::profiler profile;
  const auto array = cle::push(std::vector<std::uint16_t>(37, 5));
  const auto twin = array.clone();
  static_cast<void>(cle::pull(twin.region({2}, {11})));

  const auto calls = profile.records();
  REQUIRE(names_of(profile) == std::vector<std::string>{"push", "copy", "pull"});
  CHECK(calls[0].kind == profile_kind::upload);
  CHECK(calls[1].kind == profile_kind::copy);
  CHECK(calls[2].kind == profile_kind::download);
  CHECK(calls[0].bytes == 74);
  CHECK(calls[1].bytes == 74);
  CHECK(calls[2].bytes == 22);
  for (const auto& call : calls) CHECK(call.timed);
  CHECK(calls[0].start <= calls[1].start);
  CHECK(calls[1].start <= calls[2].start);
}

TEST_CASE("recording is switched on and off, and cleared") {
  const auto array = cle::create(cle::shape{9});
  const cle::profiler profile;
  const auto work = [&] {
    const auto timing = profile.scope("scope");
    static_cast<void>(array.clone());
    profile.record("mine", fill(array));
  };
  profile.start();  // twice must not record twice
  work();
  profile.stop();
  CHECK_FALSE(profile.recording());
  work();
  CHECK(names_of(profile) == std::vector<std::string>{"scope", "copy", "mine"});
  profile.start();
  CHECK(profile.recording());
  work();
  CHECK(profile.records().size() == 6);
  profile.clear();
  CHECK(profile.records().empty());
  CHECK(profile.statistics().empty());
  work();
  CHECK(profile.records().size() == 3);
}

TEST_CASE("a stream's profiler sees that stream, and a device's gives each a track") {
  const cle::stream first;
  const cle::stream second;
  const auto a = cle::create(cle::shape{3}, first);
  const auto b = cle::create(cle::shape{5}, second);
  const cle::profiler all(first.device());
  const cle::profiler one(second);
  all.record("mine", fill(a));
  for (const auto* array : {&b, &a, &b}) static_cast<void>(cle::pull(*array));

  std::vector<std::size_t> tracks;
  for (const auto& call : all.records()) tracks.push_back(call.track);
  CHECK(tracks == std::vector<std::size_t>{0, 1, 0, 1});
  REQUIRE(one.statistics().size() == 1);
  CHECK(one.statistics()[0].count == 2);
  CHECK(one.statistics()[0].bytes == 40);
}

TEST_CASE("a user's event has the driver's own duration") {
  const auto array = cle::create(cle::shape{100003});
  const cle::profiler profile;
  const cl::Event event = fill(array);
  profile.record("as an object", event, 7);
  profile.record("as a handle", event());
  const auto calls = profile.records();
  const auto stamp = [&](cl_profiling_info key) {
    return cle::detail::query<cl_ulong>(clGetEventProfilingInfo, event(), key);
  };
  const auto nanoseconds =
      static_cast<double>(stamp(CL_PROFILING_COMMAND_END) - stamp(CL_PROFILING_COMMAND_START));
  REQUIRE(calls.size() == 2);
  CHECK(calls[0].kind == profile_kind::user_event);
  CHECK(calls[0].bytes == 7);
  CHECK(calls[0].duration.count() == Approx(nanoseconds / 1e6));
  CHECK(calls[1].duration == calls[0].duration);
}

TEST_CASE("events without times of this device are refused") {
  const cle::stream line;
  const cle::profiler profile(line);
  REQUIRE_FAILS(profile.record("mine", cl::Event()), cle::argument_error, "'mine' is null");
  {
    const gate held(line);
    REQUIRE_FAILS(profile.record("mine", held.event()), cle::argument_error, "no queue");
  }
  line.finish();
  for (const cle::device& other : cle::devices()) {
    if (other == line.device()) continue;
    const auto array = cle::create(cle::shape{4}, other);
    REQUIRE_FAILS(profile.record("mine", fill(array)), cle::argument_error, "another device");
    array.stream().finish();
  }
  CHECK(profile.records().empty());
}

TEST_CASE("scopes nest, move, and outlive a clear or their profiler") {
  cle::profile_scope survivor;
  const cle::profiler profile;
  {
    const auto outer = profile.scope("outer");
    auto step = profile.scope("first");
    step = profile.scope("second");
    CHECK(names_of(profile) == std::vector<std::string>{"first"});
  }
  const auto calls = profile.records();
  REQUIRE(names_of(profile) == std::vector<std::string>{"outer", "first", "second"});
  CHECK(calls[0].start <= calls[1].start);
  CHECK(calls[2].end <= calls[0].end);
  CHECK(calls[0].duration == calls[0].end - calls[0].start);

  auto forgotten = profile.scope("forgotten");
  profile.clear();
  const auto open = profile.scope("open");
  forgotten = {};
  CHECK(profile.records().empty());
  survivor = cle::profiler().scope("survivor");
  cle::default_device().trim();
}

TEST_CASE("device times are on the host's clock") {
  const auto array = cle::push(std::vector<float>(50001));
  const cle::profiler profile;
  for (int round = 0; round < 20; ++round) {
    const auto timing = profile.scope("round");
    static_cast<void>(cle::pull(array));
  }
  // The estimate can only be late, by the least delay between queueing and recording.
  std::size_t rounds = 0;
  cle::profile_record round;
  for (const auto& call : profile.records()) {
    if (call.kind == profile_kind::host_scope) {
      round = call;
      ++rounds;
    } else {
      CHECK(call.start.count() >= round.start.count() - 0.1);
      CHECK(call.end.count() <= round.end.count() + round.duration.count() + 0.1);
    }
  }
  CHECK(rounds == 20);
}

TEST_CASE("alignment follows a drifting clock through late readings") {
  std::mt19937 engine(3);
  const auto truth = [](double time) { return 5e6 + (time * 1.00005); };
  std::vector<double> device;
  std::vector<double> host;
  for (int step = 0; step < 20000; ++step) {  // 20 s, over which the clocks part by 1 ms
    device.push_back(step * 1e6);
    host.push_back(truth(device.back()) + (step % 10 == 0 ? 1e3 : double(engine() % 3000000)));
  }
  const cle::detail::clock_alignment clocks(device, host);
  double worst = 0;
  double least_advance = 1e9;
  for (const double time : device) {
    worst = std::max(worst, std::abs(clocks.on_host(time + 17) - truth(time + 17)));
    least_advance = std::min(least_advance, clocks.on_host(time + 1000) - clocks.on_host(time));
  }
  CHECK(worst < 5e3);
  CHECK(least_advance > 999);
}

TEST_CASE("events are let go while recording, without any report") {
  const auto array = cle::create(cle::shape{4});
  const cle::profiler profile;
  const cl::Event unrecorded = fill(array);
  std::vector<cl::Event> events;
  for (int call = 0; call < 1000; ++call) {
    events.push_back(fill(array));
    profile.record("mine", events.back());
    array.stream().finish();
  }
  const auto references = [](const cl::Event& event) {
    return cle::detail::query<cl_uint>(clGetEventInfo, event(),
                                       cl_event_info{CL_EVENT_REFERENCE_COUNT});
  };
  const auto held = std::count_if(events.begin(), events.end(), [&](const cl::Event& event) {
    return references(event) > references(unrecorded);
  });
  CHECK(held < 100);
  CHECK(profile.statistics().at(0).timed_count == 1000);
}

TEST_CASE("recording never waits for a stream that is held back") {
  const cle::stream line;
  const auto array = cle::create(cle::shape{4}, line);
  fill(array);
  const cle::profiler profile(line);
  {
    const gate held(line);
    for (int call = 0; call < 150; ++call) profile.record("mine", fill(array));
  }
  CHECK(profile.statistics().at(0).timed_count == 150);
}

TEST_CASE("a queue without profiling gives counts and bytes, but no times") {
  const cle::device owner = cle::default_device();
  const cl::CommandQueue queue(owner.context(), owner.native(), cl_command_queue_properties{0});
  const cle::stream line = cle::borrow_stream(queue);
  const cle::profiler profile(line);
  const auto array = cle::push(std::vector<float>{1, 2, 3}, line);
  CHECK(support::values_of(cle::pull(array)) == std::vector<float>{1, 2, 3});

  const auto rows = profile.statistics();
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].count == 1);
  CHECK(rows[0].bytes == 12);
  cl_ulong stamp = 0;
  const cl::Event probe = fill(array);
  line.finish();
  if (clGetEventProfilingInfo(probe(), CL_PROFILING_COMMAND_END, 8, &stamp, nullptr) == 0) {
    SKIP("this driver times every queue");
  }
  CHECK(rows[0].timed_count == 0);
  std::ostringstream table;
  table << profile;
  CHECK_THAT(table.str(), Catch::Matchers::ContainsSubstring("push (1 untimed)"));
  CHECK_THAT(profile.trace(), Catch::Matchers::ContainsSubstring(R"("ph":"i")"));
}

TEST_CASE("statistics match values worked out by hand") {
  std::vector<cle::profile_record> calls;
  for (const double time : {5, 2, 9, 4, 4, 7, 4, 5}) calls.push_back(call_of("even", 1, 1 + time));
  for (const double time : {30, 10, 11}) calls.push_back(call_of("odd\nname", 0, time));
  calls.push_back(call_of("even", 0, 1, profile_kind::host_scope));
  calls.push_back({"even", profile_kind::kernel, 10});

  const auto rows = cle::summarize(calls);
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].median.count() == 11);
  CHECK(rows[1].count == 9);
  CHECK(rows[1].timed_count == 8);
  CHECK(cle::detail::profile_table(rows) ==
        "  calls  total ms       min    median       max      mean deviation        bytes      kind"
        "  name\n"
        "      3    51.000    10.000    11.000    30.000    17.000     9.201           30    kernel"
        "  odd name\n"
        "      9    40.000     2.000     4.500     9.000     5.000     2.000           90    kernel"
        "  even (1 untimed)\n"
        "      1     1.000     1.000     1.000     1.000     1.000     0.000           10      host"
        "  even\n");
}

TEST_CASE("a trace replaces a file, or leaves it alone") {
  const support::scratch_folder folder;
  const cle::profiler profile;
  static_cast<void>(cle::push(std::vector<float>(3)));
  cle::detail::write_file(folder / "trace.json", "old");
  profile.write_trace(folder / "trace.json");
  CHECK(cle::detail::read_file(folder / "trace.json") == profile.trace());
  REQUIRE_FAILS(profile.write_trace(folder / "no" / "trace.json"), cle::io_error, "trace.json");
  REQUIRE_FAILS(profile.write_trace(folder.path()), cle::io_error, "not a regular file");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("names avoid the numeric escapes that Perfetto does not decode") {
  CHECK(cle::detail::json_string("\"\\\b\f\n\r\t\xFF") == R"("\"\\\b\f\n\r\t)"
                                                          "\xEF\xBF\xBD\"");
}

#if __has_include(<nlohmann/json.hpp>)

namespace {

std::vector<nlohmann::json> events_of(const std::string& trace, const std::string& phase) {
  const auto parsed = nlohmann::json::parse(trace);
  std::vector<nlohmann::json> events;
  for (const auto& event : parsed.at("traceEvents")) {
    if (event.at("ph").get<std::string>() == phase) events.push_back(event);
  }
  return events;
}

std::string name_in_trace(const std::string& name) {
  const auto trace = cle::detail::profile_trace({call_of(name, 0, 1)}, name);
  return events_of(trace, "X").at(0).at("name").get<std::string>();
}

}  // namespace

TEST_CASE("a trace holds every call, with a track for each stream") {
  const cle::profiler profile;
  CHECK(events_of(profile.trace(), "X").empty());
  {
    const auto timing = profile.scope("both");
    static_cast<void>(cle::push(std::vector<float>(3), cle::stream()));
    static_cast<void>(cle::push(std::vector<float>(5), cle::stream()));
  }
  const auto calls = profile.records();
  auto slices = events_of(profile.trace(), "X");
  REQUIRE(slices.size() == 3);
  std::sort(slices.begin(), slices.end(), [](const auto& a, const auto& b) {
    return a.value("/args/bytes"_json_pointer, 0) < b.value("/args/bytes"_json_pointer, 0);
  });
  for (std::size_t call = 0; call < 3; ++call) {
    CHECK(slices[call].at("name").get<std::string>() == calls[call].name);
    CHECK(slices[call].at("ts").get<double>() ==
          Approx(calls[call].start.count() * 1000).margin(0.002));
    CHECK(slices[call].at("dur").get<double>() ==
          Approx(calls[call].duration.count() * 1000).epsilon(0.001).margin(0.002));
  }
  CHECK(slices[2].at("args").at("bytes").get<int>() == 20);
  std::vector<std::string> labels;
  for (const auto& label : events_of(profile.trace(), "M")) {
    labels.push_back(label.at("args").at("name").get<std::string>());
  }
  CHECK(labels == std::vector<std::string>{"host", cle::default_device().name(), "thread 0",
                                           "stream 0", "stream 1"});
}

TEST_CASE("slices that overlap without nesting go in another lane") {
  const auto trace = cle::detail::profile_trace(
      {call_of("b", 0, 2), call_of("a", 0, 5), call_of("c", 3, 7), call_of("d", 5, 6)}, "device");
  std::string lanes;
  for (const auto& slice : events_of(trace, "X")) {
    lanes += slice.at("name").get<std::string>() + slice.at("tid").dump();
  }
  CHECK(lanes == "a3b3c4d3");
}

TEST_CASE("any bytes in a name stay text") {
  const std::string hostile =
      std::string("\"},{\\ \n\t\x1f\x7f") + '\0' + "\xC2\xB5\xE2\x82\xAC\xF4\x8F\xBF\xBF";
  CHECK(name_in_trace(hostile) == hostile);
  for (const std::string bad : {"\xFF", "\x80", "\xC0\xAF", "\xE0\x9F\xBF", "\xED\xA0\x80",
                                "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    std::string replaced;
    for (std::size_t byte = 0; byte < bad.size(); ++byte) replaced += "\xEF\xBF\xBD";
    CHECK(name_in_trace("a" + bad) == "a" + replaced);
    CHECK(name_in_trace(bad + "\"") == replaced + "\"");
  }
  std::mt19937 engine(11);
  for (int round = 0; round < 500; ++round) {
    std::string name(1 + (engine() % 4), ' ');
    for (char& byte : name) byte = static_cast<char>(engine() % 256);
    const auto ignoring = nlohmann::json::error_handler_t::ignore;
    const auto kept = nlohmann::json::parse(nlohmann::json(name).dump(-1, ' ', false, ignoring));
    CHECK((name_in_trace(name) == name) == (kept.get<std::string>() == name));
  }
}

#else

TEST_CASE("a trace is valid JSON") { SKIP("nlohmann/json is not installed"); }

#endif
