#pragma once

#include <cstddef>
#include <cstdio>
#include <iostream>
#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

/// One line on standard error that is redrawn in place, if that is a terminal.
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar(progress_bar&&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  progress_bar& operator=(progress_bar&&) = delete;
  ~progress_bar() { clear(); }

  void show(double fraction) {
    const auto percent = static_cast<std::size_t>(100 * fraction);
    const std::size_t filled = percent * cells / 100;
    draw("  [" + std::string(filled, '#') + std::string(cells - filled, '.') + "] " +
         std::to_string(percent) + '%');
  }

  void clear() { draw({}); }

 private:
  static constexpr std::size_t cells = 40;

  void draw(const std::string& line) {
    if (!on_terminal_ || line == shown_) return;
    std::cerr << '\r' + std::string(shown_.size(), ' ') + '\r' + line;
    shown_ = line;
  }

  bool on_terminal_ = isatty(fileno(stderr)) != 0;
  std::string shown_;
};
