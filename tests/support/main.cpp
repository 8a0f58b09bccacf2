#include <catch2/catch_session.hpp>

#include <iostream>

#include <clespan/runtime/stream.hpp>

int main(int argc, char** argv) {
  try {
    std::cout << "device: " << clespan::default_device() << '\n';
  } catch (const clespan::error& failure) {
    std::cout << failure.what() << '\n';
  }
  return Catch::Session().run(argc, argv);
}
