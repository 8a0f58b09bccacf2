// Moves a region and a channel of a cv::Mat to the device and back.
#include <cstdint>
#include <iostream>

#include <clespan/core.hpp>
#include <clespan/interop/opencv.hpp>

namespace cle = clespan;

int main() try {
  cv::Mat photo(480, 640, CV_8UC3, cv::Scalar(10, 20, 30));
  const cv::Rect box(100, 50, 320, 200);

  auto green = cle::push(cle::mat_channel<std::uint8_t>(photo(box), 1));  // shape (200, 320)
  auto colour = cle::push<float>(cle::mat_view<std::uint8_t, 3>(photo));  // shape (480, 640, 3)
  cle::pull(green, cle::mat_channel<std::uint8_t>(photo(box), 2));        // red, in the box alone

  const cv::Mat floats = cle::pull_mat(colour, cle::mat_channels::last_axis);  // a new CV_32FC3
  auto host = cle::pull(green);
  const cv::Mat shown = cle::as_mat(host);  // the same memory

  std::cout << "in the box " << photo.at<cv::Vec3b>(50, 100) << ", beside it "
            << photo.at<cv::Vec3b>(50, 99) << '\n';
  const bool right = photo.at<cv::Vec3b>(50, 100) == cv::Vec3b(10, 20, 20) &&
                     photo.at<cv::Vec3b>(50, 99) == cv::Vec3b(10, 20, 30) &&
                     floats.at<cv::Vec3f>(479, 639) == cv::Vec3f(10, 20, 30) &&
                     cv::mean(shown)[0] == 20;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
