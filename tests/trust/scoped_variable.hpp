#pragma once

#include <cstdlib>
#include <optional>
#include <string>

/// Sets an environment variable, or unsets it, for as long as this exists.
class scoped_variable {
 public:
  scoped_variable(const char* name, const std::optional<std::string>& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    assign(value);
  }
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable(scoped_variable&&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;
  scoped_variable& operator=(scoped_variable&&) = delete;
  ~scoped_variable() { assign(old_); }

 private:
  void assign(const std::optional<std::string>& value) const {
    if (value) {
      setenv(name_, value->c_str(), 1);
    } else {
      unsetenv(name_);
    }
  }

  const char* name_;
  std::optional<std::string> old_;
};
