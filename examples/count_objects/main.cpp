// Counts and measures the bright objects in a microscope image. See docs/count-objects.md.

#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <vector>

#include <clespan/clespan.hpp>
#include <clespan/io/csv.hpp>
#include <clespan/io/tiff.hpp>

#include "arguments.hpp"
#include "common/outputs.hpp"
#include "common/preview.hpp"
#include "common/stopwatch.hpp"
#include "nuclei.hpp"

namespace cle = clespan;

namespace {

struct findings {
  cle::host_array<std::uint32_t, 3> labels;
  std::vector<cle::label_statistics<3>> objects;
};

template <class T>
findings find_objects(const cle::host_array<T, 3>& image, float sigma, stopwatch& watch) {
  auto volume = cle::push(image);
  watch.lap("push");
  auto blurred = cle::gaussian_blur(volume, sigma);
  watch.lap("blur");
  auto mask = cle::threshold_otsu(blurred);
  watch.lap("threshold");
  auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  watch.lap("label");
  auto objects = cle::labels_statistics(labels, volume);
  watch.lap("measure");
  findings found{cle::pull(labels), std::move(objects)};
  watch.lap("pull");
  return found;
}

void report(const arguments& asked, const findings& found,
            const std::function<double(std::size_t)>& brightness, stopwatch& watch) {
  if (!asked.labels.empty()) write_labels(asked.labels, found.labels);
  if (!asked.csv.empty()) cle::write_csv(asked.csv, found.objects);
  const std::size_t z = write_preview(asked.preview, found.labels, brightness);
  watch.lap("write");

  std::cout << "objects: " << found.objects.size() << '\n';
  if (!asked.labels.empty()) std::cout << "labels: " << asked.labels.string() << '\n';
  if (!asked.csv.empty()) std::cout << "table: " << asked.csv.string() << '\n';
  std::cout << "preview: " << std::filesystem::absolute(asked.preview).string() << '\n';
  if (found.labels.extent(0) > 1) std::cout << "  (the slice at z = " << z << ")\n";
}

template <class T>
void analyse(const cle::host_array<T, 3>& image, const arguments& asked, stopwatch& watch) {
  const auto brightness = [&](std::size_t at) { return static_cast<double>(image[at]); };
  report(asked, find_objects(image, asked.sigma, watch), brightness, watch);
}

void analyse_generated(const arguments& asked, const cle::device& device) {
  stopwatch watch(device);
  const auto image = generate_nuclei();
  std::cout << "image: generated nuclei, " << image.shape() << " uint16\n";
  watch.lap("generate");
  analyse(image, asked, watch);
}

void analyse_file(const arguments& asked, const cle::device& device) {
  stopwatch watch(device);
  const cle::tiff_read_options part{asked.channel, asked.time, asked.series};
  const cle::tiff_info info = cle::read_tiff_info(asked.image, part);
  std::cout << "image: " << asked.image.string() << ", " << info.shape << ' '
            << cle::name_of(info.type);
  if (info.channels > 1) std::cout << ", channel " << part.channel << " of " << info.channels;
  if (info.time_points > 1) std::cout << ", time " << part.time << " of " << info.time_points;
  if (info.series > 1) std::cout << ", series " << part.series << " of " << info.series;
  std::cout << '\n';
  cle::visit_pixel_type(info.type, [&](auto zero) {
    const auto image = cle::read_tiff<decltype(zero)>(asked.image, part);
    watch.lap("read");
    analyse(image, asked, watch);
  });
}

void run(const arguments& asked) {
  check_outputs(asked, {{"--trace", asked.trace}});
  const cle::device device =
      asked.device.empty() ? cle::default_device() : cle::select_device(asked.device);
  std::cout << "device: " << device << '\n';
  std::optional<cle::profiler> profiler;
  if (!asked.trace.empty()) profiler.emplace(device);

  if (asked.image.empty()) {
    analyse_generated(asked, device);
  } else {
    analyse_file(asked, device);
  }

  if (device.programs().compiled > 0) {
    std::cout << "The times include compiling kernels, which later runs take from a cache.\n";
  }
  if (profiler) {
    profiler->write_trace(asked.trace);
    std::cout << '\n' << *profiler << "trace: " << asked.trace.string() << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    run(std::get<arguments>(parsed));
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "count_objects: " << failure.what() << '\n';
    return 1;
  }
}
