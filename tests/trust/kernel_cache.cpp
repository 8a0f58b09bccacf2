#include <support/support.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <dlfcn.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "jobs.hpp"
#include "scoped_variable.hpp"
#include "shim.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX has no header for it

#include <clespan/base/file.hpp>

namespace fs = std::filesystem;

namespace {

constexpr rlim_t bytes_before_kill = 100;
bool dies_before_cleaning_up = false;  // NOLINT(*-avoid-non-const-global-variables)

/// Runs the job as a new process would, and tells whether its program came from the disk.
bool hits(const std::string& options = "-DAMOUNT=1", const std::string& comment = "") {
  const jobs::cold_device device;
  REQUIRE(jobs::add_amount(device.stream(), options, comment));
  const cle::program_report report = device.get().programs();
  REQUIRE(report.compiled + report.loaded == 1);
  return report.loaded == 1;
}

/// Largest first, so that a program's binary comes before the description of its parameters.
std::vector<fs::path> files_in(const fs::path& folder, const std::string& extension = ".bin") {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end(), [](const fs::path& a, const fs::path& b) {
    return fs::file_size(a) > fs::file_size(b);
  });
  return files;
}

struct empty_cache {
  support::scratch_folder folder;
  scoped_variable place{"CLESPAN_CACHE_DIR", folder.path().string()};
};

/// Starts this program again, on the test case with the given tag.
pid_t start(std::string tag) {
  std::string program = CLESPAN_THIS_PROGRAM;
  const std::array<char*, 3> arguments{program.data(), tag.data(), nullptr};
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ) == 0);
  return child;
}

int status_of(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

}  // namespace

TEST_CASE("a program is built once, and then comes from memory or from the disk") {
  const empty_cache cache;
  {
    const jobs::cold_device device;
    CHECK(jobs::add_amount(device.stream()));
    CHECK(jobs::add_amount(cle::stream(device.get())));
    CHECK(device.get().programs().compiled == 1);
    CHECK(device.get().programs().loaded == 0);
  }
  CHECK(hits());
}

TEST_CASE("a damaged file is rebuilt from source, and replaced") {
  const empty_cache cache;
  REQUIRE_FALSE(hits());
  const fs::path file = files_in(cache.folder.path()).at(0);
  const std::string whole = cle::detail::read_file(file);
  std::string flipped = whole;
  flipped[whole.size() - 20] ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, 10), whole.substr(0, whole.size() - 1), flipped}) {
    CAPTURE(damaged.size());
    cle::detail::write_file(file, damaged);
    CHECK_FALSE(hits());
    CHECK(hits());
  }
  for (const fs::path& each : files_in(cache.folder.path())) fs::resize_file(each, 0);
  CHECK_FALSE(hits());
}

TEST_CASE("a binary that the driver rejects is rebuilt from source") {
  const std::string_view function = GENERATE("clCreateProgramWithBinary", "clBuildProgram");
  const empty_cache cache;
  REQUIRE_FALSE(hits());
  int rejections = 1;
  const shim::scope driver({.fault = [&](std::string_view name) {
    return name == function && rejections-- > 0 ? CL_INVALID_BINARY : CL_SUCCESS;
  }});
  CHECK_FALSE(hits());
  CHECK(hits());
}

TEST_CASE("another source, option, device or driver is a miss") {
  const empty_cache cache;
  REQUIRE_FALSE(hits());
  CHECK_FALSE(hits("-DAMOUNT=2"));
  CHECK_FALSE(hits("-DAMOUNT=1", "edited"));
  for (const int changed : {CL_DEVICE_NAME, CL_DRIVER_VERSION, CL_PLATFORM_NAME}) {
    const shim::scope driver({.edit = [=](const void*, unsigned key, std::span<char> answer) {
      if (static_cast<int>(key) == changed) answer[0] = '~';
    }});
    CHECK_FALSE(hits());
  }
  CHECK(hits());
}

TEST_CASE("another program's file under this one's name is a miss") {
  const empty_cache cache;
  REQUIRE_FALSE(hits("-DAMOUNT=2"));
  const std::string other = cle::detail::read_file(files_in(cache.folder.path()).at(0));
  fs::remove_all(cache.folder.path());
  REQUIRE_FALSE(hits("-DAMOUNT=1"));
  cle::detail::write_file(files_in(cache.folder.path()).at(0), other);
  CHECK_FALSE(hits("-DAMOUNT=1"));
}

TEST_CASE("the cache is under the home folder, and is off where that cannot be written") {
  const support::scratch_folder root;
  const scoped_variable no_choice("CLESPAN_CACHE_DIR", std::nullopt);
  const scoped_variable no_xdg("XDG_CACHE_HOME", std::nullopt);
  const scoped_variable no_windows("LOCALAPPDATA", std::nullopt);
  const scoped_variable home("HOME", root.path().string());
  const auto is_off = [] { return !hits() && !hits(); };
  SECTION("a home") {
    CHECK_FALSE(is_off());
    CHECK_FALSE(files_in(root / ".cache/clespan").empty());
  }
  SECTION("XDG_CACHE_HOME") {
    const scoped_variable xdg("XDG_CACHE_HOME", (root / "caches").string());
    CHECK_FALSE(is_off());
    CHECK_FALSE(files_in(root / "caches/clespan").empty());
  }
  SECTION("no home") {
    const scoped_variable unset("HOME", std::nullopt);
    CHECK(is_off());
  }
  SECTION("a missing home") {
    const scoped_variable missing("HOME", (root / "missing").string());
    CHECK(is_off());
    CHECK_FALSE(fs::exists(root / "missing/.cache/clespan"));
  }
  SECTION("a home that takes no folder, even from root") {
    cle::detail::write_file(root / ".cache", "");
    CHECK(is_off());
  }
  SECTION("a folder that cannot exist") {
    const scoped_variable nowhere("CLESPAN_CACHE_DIR", "/dev/null");
    CHECK(is_off());
  }
}

TEST_CASE("eight processes share a cold cache, after another was killed while writing") {
  const empty_cache cache;
  const int killed = status_of(start("[victim]"));
  REQUIRE(WIFSIGNALED(killed));
  REQUIRE(fs::file_size(files_in(cache.folder.path(), ".part").at(0)) == bytes_before_kill);
  CHECK(files_in(cache.folder.path()).size() == 1);  // that the driver passed its check

  std::array<pid_t, 8> workers{};
  for (pid_t& worker : workers) worker = start("[worker]");
  for (const pid_t worker : workers) CHECK(status_of(worker) == 0);
  CHECK(files_in(cache.folder.path(), ".part").size() == 1);
  CHECK(files_in(cache.folder.path(), ".lock").empty());
  CHECK(hits());
}

TEST_CASE("one of the eight processes", "[.worker]") {
  CHECK(jobs::add_amount(cle::default_device().default_stream()));
}

// Takes the place of the C library's, through which a failed write removes its draft.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int remove(const char* path) {
  if (dies_before_cleaning_up) std::raise(SIGKILL);
  return reinterpret_cast<int (*)(const char*)>(dlsym(RTLD_NEXT, "remove"))(path);
}

TEST_CASE("the process that is killed while writing", "[.victim]") {
  // Once the driver has handed over the binary, a limit on file size stops the next write midway.
  const shim::scope driver({.edit = [](const void*, unsigned key, std::span<char>) {
    if (key != CL_PROGRAM_BINARIES) return;
    const rlimit limit{bytes_before_kill, bytes_before_kill};
    dies_before_cleaning_up = true;
    setrlimit(RLIMIT_FSIZE, &limit);
  }});
  jobs::add_amount(cle::default_device().default_stream());
  FAIL("the process was not killed");
}
