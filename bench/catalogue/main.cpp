// clespan's worker for compare.py, which describes the requests and replies.

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

#include "calls.hpp"

namespace {

double milliseconds_of(const catalogue::call& call, catalogue::inputs& in) {
  const cle::stream line = cle::default_device().default_stream();
  const auto start = std::chrono::steady_clock::now();
  call.run(in);
  line.finish();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return taken.count();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("run bench/catalogue/compare.py with this program");
  catalogue::inputs in(arguments[1], std::stoul(arguments[2]));
  const auto calls = catalogue::calls();
  std::cout << cle::default_device().name() << '\n';
  for (const auto& call : calls) std::cout << call.name << '\n';
  std::cout << '\n' << std::flush;

  for (std::string request, name; std::cin >> request >> name;) {
    const auto call = std::ranges::find(calls, name, &catalogue::call::name);
    if (call == calls.end()) throw std::invalid_argument("no operation is named " + name);
    if (request == "profile") {
      const cle::profiler profile(cle::default_device());
      milliseconds_of(*call, in);
      std::cout << profile;
    } else {
      std::cout << milliseconds_of(*call, in) << '\n';
    }
    std::cout << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
