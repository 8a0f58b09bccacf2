#include <support/support.hpp>

#include <catch2/catch_template_test_macros.hpp>

#include <clespan/core.hpp>
#include <clespan/interop/opencv.hpp>

namespace {

cv::Mat random_mat(const std::vector<int>& sizes, int type, unsigned seed = 1) {
  cv::Mat mat(sizes, type);
  cv::RNG(seed).fill(mat, cv::RNG::UNIFORM, 1, 120);
  return mat;
}

bool same(const cv::Mat& a, const cv::Mat& b) {
  return a.type() == b.type() && a.size == b.size && cv::norm(a, b, cv::NORM_INF) == 0;
}

}  // namespace

TEMPLATE_TEST_CASE("a mat of each depth goes to the device and back", "", std::uint8_t, std::int8_t,
                   std::uint16_t, std::int16_t, std::int32_t, float, double) {
  const cv::Mat mat = random_mat({5, 7}, cv::DataType<TestType>::type);
  const auto view = cle::mat_view<TestType>(mat);
  STATIC_REQUIRE(std::is_const_v<typename decltype(view)::element_type>);
  const auto array = cle::push(view);
  CHECK(array.shape() == cle::shape{5, 7});
  CHECK(cle::pull(array)(3, 4) == mat.at<TestType>(3, 4));
  CHECK(same(cle::pull_mat(array), mat));
}

TEST_CASE("regions and channels act as OpenCV's own copies of them") {
  cv::RNG draw(7);
  for (unsigned round = 0; round < 40; ++round) {
    const int channels = draw.uniform(1, 5);
    const int channel = draw.uniform(0, channels);
    cv::Mat whole = random_mat({13, 17}, CV_16UC(channels), round + 1);
    const cv::Rect box(draw.uniform(0, 8), draw.uniform(0, 6), draw.uniform(1, 10),
                       draw.uniform(1, 8));
    CAPTURE(round, channels, channel, box.width, box.height);

    const auto all = cle::push(cle::mat_view<std::uint16_t, 3>(whole(box)));
    CHECK(same(cle::pull_mat(all, cle::mat_channels::last_axis), whole(box).clone()));
    cv::Mat plane;
    cv::extractChannel(whole(box), plane, channel);
    CHECK(same(cle::pull_mat(cle::push(cle::mat_channel<std::uint16_t>(whole(box), channel))),
               plane));

    const cv::Mat patch = random_mat({box.height, box.width}, CV_16U, round + 100) + 1000;
    const cv::Mat expected = whole.clone();
    cv::insertChannel(patch, expected(box), channel);
    cle::pull(cle::push(cle::mat_view<std::uint16_t>(patch)),
              cle::mat_channel<std::uint16_t>(whole(box), channel));
    CHECK(same(whole, expected));
  }
}

TEST_CASE("n-dimensional mats keep their axes") {
  const cv::Mat whole = random_mat({4, 5, 7}, CV_32FC2);
  const cv::Mat box = whole(std::vector<cv::Range>{{1, 4}, {2, 4}, {1, 6}});
  const auto plane = cle::pull(cle::push(cle::mat_channel<float, 3>(box, 1)));
  CHECK(plane.shape() == cle::shape{3, 2, 5});
  CHECK(plane(2, 1, 3) == whole.at<cv::Vec2f>(3, 3, 4)[1]);
  const auto all = cle::push(cle::mat_view<float, 4>(box));
  CHECK(same(cle::pull_mat(all, cle::mat_channels::last_axis), box.clone()));
  CHECK(cle::pull_mat(all).dims == 4);
}

TEST_CASE("a row or column is a list") {
  const cv::Mat_<int> mat = (cv::Mat_<int>(2, 3) << 1, 2, 3, 4, 5, 6);
  const auto column = cle::push(cle::mat_view<int, 1>(mat.col(1)));
  const auto row = cle::push(cle::mat_view<int, 1>(mat.row(1)));
  CHECK(support::values_of(cle::pull(column)) == std::vector<int>{2, 5});
  CHECK(support::values_of(cle::pull(row)) == std::vector<int>{4, 5, 6});
  CHECK(same(cle::pull_mat(column), mat.col(1).clone()));
}

TEST_CASE("a mat shows host pixels without a copy") {
  auto pixels = support::random_pixels<std::int16_t>(cle::shape{5, 7, 3}, 2);
  cv::Mat volume = cle::as_mat(pixels);
  CHECK(&volume.at<std::int16_t>(4, 2, 1) == &pixels(4, 2, 1));

  const auto box =
      cle::submdspan(pixels.view(), std::pair{1, 4}, std::pair{2, 6}, cle::full_extent);
  cv::Mat colour = cle::as_mat(box, cle::mat_channels::last_axis);
  CHECK(colour.type() == CV_16SC3);
  CHECK(colour.size() == cv::Size(4, 3));
  CHECK(&colour.at<cv::Vec3s>(2, 3)[1] == &pixels(3, 5, 1));

  cv::Mat column = cle::as_mat(cle::submdspan(pixels.view(), cle::full_extent, 2, 1));
  CHECK(column.size() == cv::Size(1, 5));
  CHECK(&column.at<std::int16_t>(3, 0) == &pixels(3, 2, 1));

  cv::Mat points = cle::as_mat(cle::submdspan(pixels.view(), cle::full_extent, 2, cle::full_extent),
                               cle::mat_channels::last_axis);
  CHECK(&points.at<cv::Vec3s>(3, 0)[2] == &pixels(3, 2, 2));

  // The stride of an axis with one index does not matter.
  cv::Mat thin = cle::as_mat(cle::submdspan(pixels.view(), cle::full_extent, std::pair{2, 3}, 1));
  CHECK(&thin.at<std::int16_t>(4, 0) == &pixels(4, 2, 1));
}

TEST_CASE("pixels are converted on request, and empty arrays stay empty") {
  const auto labels = cle::push(std::vector<std::uint32_t>{7, 4000000000});
  CHECK(same(cle::pull_mat<std::int32_t>(labels), (cv::Mat_<int>(2, 1) << 7, INT_MAX)));
  const auto none = cle::push(cle::mat_view<float>(cv::Mat(0, 4, CV_32F)));
  CHECK(none.shape() == cle::shape{0, 4});
  CHECK(cle::pull_mat(none).empty());
  auto host = cle::pull(none);
  CHECK(cle::as_mat(host).cols == 4);
}

TEST_CASE("what does not fit is refused") {
  const cv::Mat colour(5, 7, CV_8UC3);
  REQUIRE_FAILS(cle::mat_channel<std::int8_t>(colour, 0), cle::argument_error,
                "depth is CV_8U, but CV_8S");
  REQUIRE_FAILS(cle::mat_view<std::uint16_t>(cv::Mat(2, 2, CV_16F)), cle::argument_error, "CV_16F");
  REQUIRE_FAILS(cle::mat_view<std::uint8_t>(colour), cle::shape_error, "mat_channel()");
  REQUIRE_FAILS(cle::mat_view<std::uint8_t>(cv::Mat()), cle::argument_error, "no image");
  REQUIRE_FAILS(cle::mat_channel<std::uint8_t>(colour, 3), cle::shape_error, "no channel 3");
  REQUIRE_FAILS(cle::mat_channel<std::uint8_t>(colour, -1), cle::shape_error, "no channel -1");
  REQUIRE_FAILS((cle::mat_channel<std::uint8_t, 1>(colour, 0)), cle::shape_error, "rank 2, not 1");

  cle::host_array<float, 3> pixels(cle::shape{2, 3, 600});
  const auto gaps = cle::submdspan(pixels.view(), cle::full_extent, cle::full_extent, 0);
  REQUIRE_FAILS(cle::as_mat(gaps), cle::argument_error, "axis 1 of the view has stride 600");
  const auto some =
      cle::submdspan(pixels.view(), cle::full_extent, cle::full_extent, std::pair{0, 3});
  REQUIRE_FAILS(cle::as_mat(some, cle::mat_channels::last_axis), cle::argument_error, "axis 1");
  const cle::mdspan<float, cle::dextents<int, 2>, cle::layout_left> turned(pixels.data(), 3, 4);
  REQUIRE_FAILS(cle::as_mat(turned), cle::argument_error, "stride 3");
  REQUIRE_FAILS(cle::as_mat(pixels, cle::mat_channels::last_axis), cle::shape_error, "(2, 3, 600)");
  const cle::mdspan<float, cle::dextents<std::size_t, 1>> vast(pixels.data(), 3000000000U);
  REQUIRE_FAILS(cle::as_mat(vast), cle::shape_error, "does not fit");
}
