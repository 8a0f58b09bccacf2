#include "tiles.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <new>
#include <system_error>

#include <clespan/core.hpp>

namespace cle = clespan;

namespace {

std::atomic<bool> interrupted{false};

/// Cancelling removes the unfinished file of labels, which dying would leave behind.
extern "C" void interrupt(int signal) {
  interrupted = true;
  static_cast<void>(std::signal(signal, SIG_DFL));
}

/// A signal that is ignored, as under nohup, stays so.
void cancel_on(int signal) {
  if (std::signal(signal, interrupt) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
}

}  // namespace

std::vector<cle::device> choose_devices(const image_arguments& asked,
                                        const cle::process_group& group) {
  std::vector<cle::device> devices =
      group.size() > 1 ? group.own_devices(asked.device)
                       : std::vector{asked.device.empty() ? cle::default_device()
                                                          : cle::find_device(asked.device)};
  std::cout << "device: " << cle::select_device(devices.front()) << '\n';
  if (group.size() > 1) std::cout << "ranks: " << group.size() << '\n';
  return devices;
}

bool try_whole(const image_arguments& asked, const cle::image_info& image, std::size_t at_once,
               std::size_t widest, const std::function<void()>& analyse) {
  const cle::device device = cle::default_device();
  const std::size_t own_budget = device.memory().budget_bytes;
  const std::size_t budget = asked.memory > 0 ? std::min(asked.memory, own_budget) : own_budget;
  if (image.shape.size() > std::min(budget / at_once, device.info().max_buffer_bytes / widest))
    return false;
  device.set_memory_budget(budget);
  try {
    analyse();
    device.set_memory_budget(own_budget);
    return true;
  } catch (const cle::out_of_memory&) {
    device.set_memory_budget(own_budget);
  } catch (const std::bad_alloc&) {
    device.set_memory_budget(own_budget);
  }
  device.trim();
  return false;
}

cle::tile_options options_for_tiles(const image_arguments& asked,
                                    const std::vector<cle::device>& devices, progress_bar& bar) {
  cancel_on(SIGINT);
  cancel_on(SIGTERM);
#ifdef SIGHUP
  cancel_on(SIGHUP);
#endif
  return {.memory_budget = asked.memory,
          .devices = devices,
          .progress = [&bar](const cle::tile_progress& now) { bar.show(now.fraction()); },
          .cancel = &interrupted,
          .scratch_folder = asked.scratch};
}

void print_scratch(const image_arguments& asked, const cle::image_info& image,
                   double bytes_per_pixel) {
  const std::filesystem::path folder =
      asked.scratch.empty() ? std::filesystem::temp_directory_path() : asked.scratch;
  std::error_code problem;
  const std::uintmax_t available = std::filesystem::space(folder, problem).available;
  if (problem)
    throw cle::io_error("cannot use '" + folder.string() +
                        "' as the scratch folder: " + problem.message());
  const double most = bytes_per_pixel * static_cast<double>(image.shape.size());
  std::cout << "scratch: at most " << std::llround(std::ceil(most / 0x1p20)) << " MiB in "
            << folder.string() << ", which has " << (available >> 20U) << " MiB free\n"
            << std::flush;
}

void silence_other_ranks(const cle::process_group& group) {
  if (group.rank() == 0) return;
  std::cout.setstate(std::ios::failbit);
  std::cerr.setstate(std::ios::failbit);
}
