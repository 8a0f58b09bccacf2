// Frames against a loop, what operations note about their results, and that the main job queues.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <vector>

#include <clespan/runtime/device_state.hpp>

#include "reference.hpp"

using namespace reference;
using support::random_pixels;

namespace {

/// Frames of blobs, each with its own brightness, and one of them empty.
cle::device_array<std::uint16_t, 3> film(const cle::shape<3>& extents) {
  auto pixels = cle::pull(cle::copy<std::uint16_t>(
      cle::gaussian_blur(cle::push(random_pixels<std::uint16_t>(extents, 5, 0, 900)), 1)));
  const std::size_t plane = extents[1] * extents[2];
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t frame = i / plane;
    pixels[i] = static_cast<std::uint16_t>(frame == 1 ? 7 : pixels[i] * (1 + (9 * (frame % 7))));
  }
  return cle::push(pixels);
}

template <class Frames, class Work>
void check_like_a_loop(const Frames& frames, const Work& work) {
  const auto together = work(frames);
  REQUIRE(together.count() == frames.count());
  for (std::size_t frame = 0; frame < frames.count(); ++frame) {
    CAPTURE(frame);
    CHECK(first_difference(pulled(together[frame]), pulled(work(frames[frame]))) == -1);
  }
}

#define CHECK_LIKE_A_LOOP(frames, ...)                                     \
  do {                                                                     \
    INFO(#__VA_ARGS__);                                                    \
    check_like_a_loop(frames, [&](const auto& a) { return __VA_ARGS__; }); \
  } while (false)

template <class Labels, class Frames>
void check_rows(const Labels& labels, const Frames& intensity,
                const cle::statistics_options& options = {}) {
  std::vector<cle::frame_statistics<Labels::rank()>> expected;
  for (std::size_t frame = 0; frame < labels.count(); ++frame) {
    for (const auto& row : cle::labels_statistics(labels[frame], intensity[frame], options))
      expected.push_back({row, frame});
  }
  CHECK(!expected.empty());
  CHECK(cle::labels_statistics(labels, intensity, options) == expected);
}

template <class Image>
auto objects_in(const Image& image) {
  return cle::connected_component_labeling(cle::threshold_otsu(cle::gaussian_blur(image, 0.7)));
}

std::size_t commands_of(const auto& work) {
  const cle::profiler profile(cle::default_device());
  static_cast<void>(work());
  return profile.records().size();
}

}  // namespace

TEST_CASE("filters of frames give a loop's answers") {
  constexpr auto sphere = cle::connectivity::sphere;
  const auto frames = cle::as_frames(film({3, 19, 37}));
  CHECK_LIKE_A_LOOP(frames, cle::gaussian_blur(a, {0.8, 1.5}));
  CHECK_LIKE_A_LOOP(frames, cle::sobel(a));
  CHECK_LIKE_A_LOOP(frames, cle::mean_filter(a, 2));
  support::skip_if_sparing();
  const auto weights = cle::push(random_pixels<float>(cle::shape{3, 4}, 1));
  CHECK_LIKE_A_LOOP(frames, cle::difference_of_gaussian(a, 1, 2, {cle::border::constant, 5}));
  CHECK_LIKE_A_LOOP(frames, cle::convolve(a, weights, {cle::border::constant, 5}));
  CHECK_LIKE_A_LOOP(frames, cle::opening(a, weights > 40));
  CHECK_LIKE_A_LOOP(frames, cle::laplace(a));
  CHECK_LIKE_A_LOOP(frames, cle::gradient_y(a));
  CHECK_LIKE_A_LOOP(frames, cle::median(a, 1));
  CHECK_LIKE_A_LOOP(frames, cle::percentile_filter(a, 30, {2, 3}, sphere));
  CHECK_LIKE_A_LOOP(frames, cle::standard_deviation(a, 2, sphere));
  CHECK_LIKE_A_LOOP(frames, cle::top_hat(a, 3, sphere));
  CHECK_LIKE_A_LOOP(
      frames, cle::binary_opening(cle::threshold_otsu(a), 1, sphere, {cle::border::constant}));
  // These take one frame after another.
  CHECK_LIKE_A_LOOP(frames, cle::distance_transform(cle::threshold_otsu(a), {.spacing = {2, 1}}));
  CHECK_LIKE_A_LOOP(frames, cle::watershed(a, objects_in(a), {.mask = cle::threshold_mean(a)}));
  CHECK_LIKE_A_LOOP(frames, cle::transpose_xy(a));
  if (!support::full()) return;
  const auto large = cle::as_frames(cle::copy<float>(film({5, 500, 503})));
  CHECK_LIKE_A_LOOP(large, cle::gaussian_blur(a, 2.3));
  CHECK_LIKE_A_LOOP(large, cle::mean_filter(a, 3));
  CHECK_LIKE_A_LOOP(large, cle::convolve(a, weights));
  CHECK_LIKE_A_LOOP(large, cle::sobel(a));
}

TEST_CASE("each frame has its own threshold, labels and rows") {
  for (const cle::shape<3> extents :
       {cle::shape{4, 93, 101}, cle::shape{259, 5, 3}, cle::shape{3, 1, 70}}) {
    CAPTURE(extents[0], extents[1]);
    const auto frames = cle::as_frames(film(extents));
    CHECK_LIKE_A_LOOP(frames, cle::threshold_otsu(a));
    CHECK_LIKE_A_LOOP(frames, cle::remove_labels_on_edges(
                                  cle::remove_small_labels(objects_in(a), 4), {{false, true}}));
    CHECK(cle::threshold_otsu_value(frames).at(2) == cle::threshold_otsu_value(frames[2]));
    check_rows(objects_in(frames), frames, {.spacing = {2, 3}});
  }
  support::skip_if_sparing();
  const auto frames = cle::as_frames(film({4, 33, 41}));
  const auto labels = objects_in(frames);
  CHECK_LIKE_A_LOOP(frames, cle::threshold_otsu(a, {cle::otsu_binning::clesperanto}));
  CHECK_LIKE_A_LOOP(labels, cle::remove_large_labels(a, 9, {cle::label_ids::keep}));
  check_rows(labels, frames, {.include_background = true});
  for (const std::uint32_t factor : {3U, 100'000'000U}) {
    const auto sparse = cle::as_frames(cle::copy<std::uint32_t>(labels.stack() * factor));
    check_rows(sparse, frames);
    CHECK_LIKE_A_LOOP(sparse, cle::remove_labels_on_edges(a));
  }
  const auto volumes = cle::as_frames(frames.stack().reshape(cle::shape{2, 2, 33, 41}));
  CHECK_LIKE_A_LOOP(volumes, objects_in(a));
  check_rows(objects_in(volumes), volumes);
}

TEST_CASE("frames take an output, and must agree in number") {
  support::skip_if_sparing();
  auto stack = film({3, 9, 11});
  const auto expected =
      pulled(cle::flip(stack.region({0, 0, 0}, {2, 9, 11}), {false, true, false}));
  const auto later = cle::as_frames(stack.region({1, 0, 0}, {2, 9, 11}));
  cle::flip(cle::as_frames(stack.region({0, 0, 0}, {2, 9, 11})), later, {true, false});
  CHECK(pulled(later.stack()) == expected);
  REQUIRE_FAILS(cle::gaussian_blur(cle::as_frames(stack), later, 1), cle::shape_error, "3 frames");
  REQUIRE_FAILS(cle::labels_statistics(objects_in(later), cle::as_frames(stack)), cle::shape_error,
                "intensity");
  const auto none = cle::as_frames(stack.region({0, 0, 0}, {0, 9, 11}));
  CHECK(cle::labels_statistics(objects_in(none), none).empty());
  CHECK(cle::threshold_otsu_value(none).empty());
}

TEST_CASE("many frames take no more commands than two") {
  const auto job = [](const auto& frames) {
    return commands_of([&] {
      return cle::labels_statistics(cle::remove_small_labels(objects_in(frames), 2), frames);
    });
  };
  CHECK(job(cle::as_frames(film({40, 20, 21}))) == job(cle::as_frames(film({2, 20, 21}))));
}

TEST_CASE("whatever changes labels after the labelling is seen") {
  support::skip_if_sparing();
  const auto image = film({1, 30, 40});
  const auto check = [&](const auto& change) {
    auto labels = objects_in(image);
    change(labels);
    const auto fresh = cle::push(cle::pull(labels));
    CHECK(cle::labels_statistics(labels, image) == cle::labels_statistics(fresh, image));
    CHECK(pulled(cle::remove_small_labels(labels, 3)) ==
          pulled(cle::remove_small_labels(fresh, 3)));
  };
  check([](auto& labels) { cle::set(labels.region({0, 3, 0}, {1, 2, 40}), 9000); });
  check([](auto& labels) { cle::push(random_pixels<std::uint32_t>(labels.shape(), 1), labels); });
  check([](auto& labels) { cle::remove_small_labels(labels, labels, 6, {cle::label_ids::keep}); });
  check([](auto& labels) {
    labels.resize({1, 10, 40});
    labels.resize({1, 30, 40});
  });
  check([&](auto& labels) {
    cl_mem handle = labels.native_handle();  // stays the user's to write
    cle::connected_component_labeling(cle::threshold_otsu(image), labels);
    const cl_uint id = 77'777;
    REQUIRE(clEnqueueFillBuffer(labels.stream().native_handle(), handle, &id, 4, 40, 400, 0,
                                nullptr, nullptr) == CL_SUCCESS);
  });
}

TEST_CASE("the main job is queued behind work that has not begun") {
  const auto image = film({9, 60, 70});
  const auto job = [&] {
    return cle::remove_labels_on_edges(cle::remove_small_labels(objects_in(image), 2),
                                       {{false, true, true}});
  };
  const auto expected = pulled(job());

  cl_int status = CL_SUCCESS;
  const cl::Event gate(clCreateUserEvent(image.device().context()(), &status));
  REQUIRE(status == CL_SUCCESS);
  REQUIRE(clEnqueueBarrierWithWaitList(image.stream().native_handle(), 1, &gate(), nullptr) ==
          CL_SUCCESS);
  std::promise<void> queued;
  // The gate opens in any case, so that a call that waits fails the test and does not hang it.
  auto was_queued_first = std::async(std::launch::async, [&, done = queued.get_future()] {
    const bool in_time = done.wait_for(std::chrono::minutes(1)) == std::future_status::ready;
    clSetUserEventStatus(gate(), CL_COMPLETE);
    return in_time;
  });
  const auto labels = job();
  queued.set_value();
  CHECK(was_queued_first.get());
  CHECK(pulled(labels) == expected);
}
