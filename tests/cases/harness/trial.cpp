#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace cases {

scene small_scene(std::size_t rank) {
  return {rank, rank == 3 ? point{9, 13, 19} : point{1, 23, 37}};
}

image make_input(const recipe& kind, const format& form, const scene& where) {
  image made = kind.make(where);
  const double low = std::max(kind.low, form.stored(-infinity, true));
  for (double& value : made.pixels) {
    if (kind.use == role::intensity) value = low + (value * (kind.high - low));
    value = form.stored(value, true);
  }
  return made;
}

format trial::format_of(const erased_input& kind, std::size_t rank, std::size_t type) {
  return {kind.takes_any_type ? intensity_types.at(type) : kind.form.type,
          kind.form.rank == 0 ? rank : kind.form.rank};
}

trial::trial(const description& of, const scene& in, std::size_t type)
    : row(&of),
      where(in),
      call(in.rank == of.rank ? of.returning.at(type) : of.on_plane),
      how{.scene_rank = in.rank} {
  scene own = in;
  for (const erased_input& kind : of.inputs) {
    formats.push_back(format_of(kind, in.rank, type));
    inputs.push_back(make_input(kind, formats.back(), own));
    ++own.seed;
  }
}

bool trial::covers_scene(std::size_t input) const {
  return row->inputs[input].form.rank == 0 && inputs[input].extents == where.extents;
}

arguments trial::uploaded() const {
  arguments all;
  for (std::size_t k = 0; k < inputs.size(); ++k) all.at(k) = array(inputs[k], formats[k]);
  return all;
}

image trial::reference() const {
  std::vector<image> all = inputs;
  all.resize(3, image(inputs[0].extents, nan));
  if (row->reference != nullptr) return row->reference(all[0], all[1], all[2]);
  if (row->pixel_reference == nullptr) throw std::logic_error("the row has no reference");
  return generate(all[0].extents, [&](const point& p) {
    return row->pixel_reference(all[0][p], all[1][p], all[2][p]);
  });
}

std::string trial::title() const {
  std::string words;
  for (const format& form : formats) words += std::string(cle::name_of(form.type)) + " ";
  return words + text_of(inputs[0].extents);
}

std::string text_of(const point& p) {
  return "(" + std::to_string(p[0]) + ", " + std::to_string(p[1]) + ", " + std::to_string(p[2]) +
         ")";
}

std::string mismatch(const image& got, const image& expected, double margin, const format& form,
                     bool truncates) {
  if (got.extents != expected.extents) {
    return "the extents are " + text_of(got.extents) + ", not " + text_of(expected.extents);
  }
  std::ostringstream first;
  first.precision(9);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double value = got.pixels[i];
    const double low = form.stored(expected.pixels[i] - margin, truncates);
    const double high = form.stored(expected.pixels[i] + margin, truncates);
    if ((low <= value && value <= high) || (std::isnan(value) && std::isnan(low))) continue;
    if (wrong++ > 0) continue;
    first << text_of(got.point_at(i)) << " is " << value << ", not " << expected.pixels[i];
  }
  if (wrong == 0) return {};
  return std::to_string(wrong) + " of " + std::to_string(got.size()) + " values differ; " +
         first.str();
}

double magnitude(const image& a) {
  double most = 0;
  for (const double value : a.pixels) {
    if (std::isfinite(value)) most = std::max(most, std::abs(value));
  }
  return most;
}

}  // namespace cases
