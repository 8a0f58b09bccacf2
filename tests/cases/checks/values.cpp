// Each row against its reference, and with outputs of other types and in awkward places.

#include "against_reference.hpp"
#include "checks.hpp"

namespace cases {
namespace {

constexpr double junk = 113;

/// A second type of output costs a program, so a quarter of the rows get one.
bool tries_other_output(const description& row) {
  return row.into_other_type != nullptr && (support::full() || row.hash / 4 % 4 == 0);
}

void check_reference(const trial& attempt) {
  const description& row = *attempt.row;
  const arguments given = attempt.uploaded();
  const array result = attempt.call(given, attempt.how);
  expect_no(against_reference(attempt, result), attempt.title());
  if (row.returns_input_type || row.returned_type) {
    const cle::pixel_type promised = row.returned_type.value_or(attempt.formats[0].type);
    CHECK(cle::name_of(result.form().type) == cle::name_of(promised));
  }
  for (std::size_t k = 0; k < attempt.inputs.size() && !row.may_change_inputs; ++k) {
    expect_no(mismatch(given.at(k).pulled(), attempt.inputs[k], 0), "an input was changed");
  }
}

/// The pixels as a box with gaps, and the array around it.
struct boxed {
  boxed(const image& pixels, const format& form) {
    for (std::size_t axis = 3 - form.rank; axis < 3; ++axis) origin[axis] = 1;
    whole = array(surrounded(pixels), form);
    box = whole.region(origin, pixels.extents);
  }

  [[nodiscard]] image surrounded(const image& pixels) const {
    return generate(plus(pixels.extents, plus(origin, origin)), [&](const point& p) {
      return pixels.contains(minus(p, origin)) ? pixels[minus(p, origin)] : junk;
    });
  }

  point origin{};
  array whole;
  array box;
};

/// Lets the output start on each input of its type, and then in the middle of that input.
void check_overlaps(const trial& attempt, erased_call into, const format& form, const point& size) {
  arguments apart = attempt.uploaded();
  apart[3] = array(image(size, junk), form);
  const image expected = into(apart, attempt.how).pulled();
  for (std::size_t k = 0; k < attempt.inputs.size(); ++k) {
    if (attempt.formats[k].type != form.type) continue;
    const image& input = attempt.inputs[k];
    for (const std::ptrdiff_t start : {std::ptrdiff_t{0}, std::ssize(input.pixels) / 3}) {
      numbers both = input.pixels;
      both.resize(input.size() + expected.size(), junk);
      const array memory(both, {form.type, 1});
      arguments given = attempt.uploaded();
      given.at(k) = memory.part(0, input.extents, attempt.formats[k].rank);
      given[3] = memory.part(start, size, form.rank);
      expect_no(mismatch(into(given, attempt.how).pulled(), expected, 0),
                attempt.title() + ", output at pixel " + std::to_string(start) + " of input " +
                    std::to_string(k));
    }
  }
}

TEST_CASE("rows give what their references give", "[reference]") {
  for_each_row([](const description& row) {
    if (support::sparing() && row.hash / 16 % 16 != 0) return;
    check_reference(sampled_trial(row));
    if (row.on_plane != nullptr) check_reference({row, small_scene(2), row.sampled});
  });
}

TEST_CASE("rows take other types of input and output", "[types]") {
  for_each_row([](const description& row) {
    for (const std::size_t type : types_to_try(row)) {
      if (type != row.sampled) check_reference({row, small_scene(row.rank), type});
    }
    if (!tries_other_output(row)) return;
    const trial attempt = sampled_trial(row);
    const array returned = attempt.run();
    arguments given = attempt.uploaded();
    given[3] = array(image(returned.extents(), junk), {row.other_type, returned.form().rank});
    expect_no(against_reference(attempt, row.into_other_type(given, attempt.how)),
              attempt.title() + " into " + std::string(cle::name_of(row.other_type)));
  });
}

TEST_CASE("rows take views, and outputs that overlap their inputs", "[aliasing]") {
  for_each_row([](const description& row) {
    const trial attempt = sampled_trial(row);
    const array returned = attempt.run();
    const image expected = returned.pulled();
    arguments views;
    for (std::size_t k = 0; k < attempt.inputs.size(); ++k) {
      views.at(k) = boxed(attempt.inputs[k], attempt.formats[k]).box;
    }
    expect_no(mismatch(attempt.call(views, attempt.how).pulled(), expected, 0),
              attempt.title() + " from boxes");
    if (row.into_returned_type == nullptr) return;

    const boxed output(image(expected.extents, junk), returned.form());
    arguments given = attempt.uploaded();
    given[3] = output.box;
    row.into_returned_type(given, attempt.how);
    expect_no(mismatch(output.whole.pulled(), output.surrounded(expected), 0),
              attempt.title() + " into a box");
    given[3] = array(image(expected.extents, junk), returned.form());
    expect_no(mismatch(row.into_returned_type(given, attempt.how).pulled(), expected, 0),
              attempt.title() + " into a used array");

    check_overlaps(attempt, row.into_returned_type, returned.form(), expected.extents);
    if (tries_other_output(row)) {
      check_overlaps(attempt, row.into_other_type, {row.other_type, returned.form().rank},
                     expected.extents);
    }
  });
}

}  // namespace
}  // namespace cases
