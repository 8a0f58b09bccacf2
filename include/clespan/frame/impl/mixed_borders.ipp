#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <clespan/array/device_copy.hpp>
#include <clespan/frame/mixed_borders.hpp>
#include <clespan/kernels/filter.hpp>
#include <clespan/kernels/preamble.hpp>

namespace clespan::detail {

CLESPAN_DECL mixed_borders::mixed_borders(call& user, const axis_borders& modes)
    : user_(&user),
      modes_(user.extents().size(), modes[0]),
      reach_(modes_.size()),
      margins_(modes_.size()),
      own_(modes[0]) {
  const std::size_t first = user.has_frames() ? 1 : 0;
  if (modes.size() == 1) return;
  if (first + modes.size() != modes_.size()) {
    fail<argument_error>({user.op.name(), ": borders has ", modes.size(),
                          " modes, but the image has ", modes_.size() - first, " axes"});
  }
  for (std::size_t axis = first; axis < modes_.size(); ++axis) {
    modes_[axis] = modes[axis - first];
    if (counts(axis)) own_ = modes_[axis];
  }
}

CLESPAN_DECL bool mixed_borders::counts(std::size_t axis) const {
  const dims& extents = user_->extents();
  return extents[axis] > 1 && (axis > 0 || !user_->has_frames()) && dense_bytes(extents, 1) > 0;
}

// A constant need not fit the pixel type, and the result of a step does not repeat its edge as the
// image does. So those two modes are best left to the body, and wrap is the same either way. The
// extents have no say, or a tile would choose otherwise than the whole image.
CLESPAN_DECL border mixed_borders::mode_for_body() const {
  for (const border mode :
       {border::constant, border::nearest, border::reflect, border::mirror, border::wrap}) {
    for (std::size_t axis = 0; axis < modes_.size(); ++axis) {
      if (modes_[axis] == mode && counts(axis) && reach_[axis] > 0) return mode;
    }
  }
  return own_;
}

CLESPAN_DECL void mixed_borders::take_reach(const dims& pixels) {
  is_local_ = true;
  for (std::size_t axis = 0; axis < modes_.size(); ++axis)
    reach_[axis] = (std::max)(reach_[axis], pixels[axis]);
  const border mode = mode_for_body();
  dims margins(modes_.size());
  double all = 1;
  double wide = 1;
  for (std::size_t axis = 0; axis < modes_.size(); ++axis) {
    if (counts(axis) && modes_[axis] != mode) margins[axis] = reach_[axis];
    const auto extent = static_cast<double>(user_->extents()[axis]);
    all *= extent;
    wide *= extent + (2 * static_cast<double>(margins[axis]));
  }
  if (mode == own_ && margins == margins_) return;
  constexpr double greatest_growth = 32;
  constexpr double always_allowed = 0x1p27;
  if (wide > (std::max)(greatest_growth * all, always_allowed)) {
    fail<argument_error>({user_->op.name(), ": borders differ, and a reach of ", reach_,
                          " is too far for that beyond an image of shape ", user_->extents()});
  }
  own_ = mode;
  margins_ = std::move(margins);
  throw start_again{};
}

CLESPAN_DECL void mixed_borders::take_no_reach() {
  is_local_ = false;
  for (std::size_t axis = 0; axis < modes_.size(); ++axis) {
    if (counts(axis) && modes_[axis] != own_) {
      fail<argument_error>({user_->op.name(),
                            ": borders differ, but this call depends on more than the pixels "
                            "nearby, and takes only one border for all axes"});
    }
  }
}

CLESPAN_DECL dims mixed_borders::wide_extents() const {
  dims extents = user_->extents();
  for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] += 2 * margins_[axis];
  return extents;
}

CLESPAN_DECL array_ref mixed_borders::extended(const array_ref& src) const {
  const operation& op = user_->op;
  array_ref wide = op.temporary(src.type, wide_extents());
  const volume_extents size = op.volume_of(src);
  const auto width = static_cast<std::size_t>(op.volume_of(wide).width);
  std::array<cl_int, 4> margins{};
  std::array<cl_int, 4> modes{};
  for (std::size_t axis = 0; axis < modes_.size(); ++axis) {
    margins.at(modes_.size() - 1 - axis) = static_cast<cl_int>(margins_[axis]);
    const bool reflects = reflects_for_nearest && modes_[axis] == border::nearest;
    modes.at(modes_.size() - 1 - axis) =
        static_cast<cl_int>(reflects ? border::reflect : modes_[axis]);
  }
  const std::size_t stretch = 4 * op.tuning().separable_stretch;
  macros definitions;
  definitions.set("BORDER", 0).set("PIXEL_BYTES", src.pixel_bytes()).set("STRETCH", stretch);
  op.run(op.build({&kernels::border_cl, &kernels::extend_borders_cl}, definitions),
         "extend_borders", wide.size() / width * divide_up(width, stretch),
         {reads(src), writes(wide),
          vector_argument(std::array<cl_int, 4>{size.width, size.height, size.depth, 1}),
          vector_argument(margins), vector_argument(modes)});
  return wide;
}

CLESPAN_DECL void mixed_borders::crop(const array_ref& wide, const array_ref& dst) const {
  const operation& op = user_->op;
  copy_pixels(op.line(),
              box_of(reshape_of(wide, wide_extents()), margins_, user_->extents(), op.name()), dst,
              op.name());
}

CLESPAN_DECL void mixed_borders::attempt(function_ref<void(call&, border)> body) {
  if (wide_extents() == user_->extents()) {
    user_->mixed = this;
    body(*user_, own_);
    user_->mixed = nullptr;
    return;
  }
  user_->mixed = nullptr;
  const array_ref& dst = user_->dst();
  term src(extended(user_->src()));
  src.draft().has_frames = user_->has_frames();
  const array_ref wide = user_->op.temporary(dst.type, src.extents());
  call inner(user_->op.name(), src, user_->op.inputs(), &wide, dst.type);
  inner.mixed = this;
  body(inner, own_);
  if (!has_written) crop(wide, dst);
}

CLESPAN_DECL void mixed_borders::run(function_ref<void(call&, border)> body) {
  for (bool is_done = false; !is_done;) {
    try {
      attempt(body);
      is_done = true;
    } catch (const start_again&) {
      is_local_ = false;
    }
  }
  if (!is_local_) {
    take_no_reach();
    return;
  }
  std::vector<double> radii;
  for (std::size_t axis = 0; axis < modes_.size(); ++axis) {
    const bool wraps = modes_[axis] == border::wrap && reach_[axis] > 0;
    radii.push_back(wraps ? std::numeric_limits<double>::infinity()
                          : static_cast<double>(reach_[axis]));
  }
  user_->reaches(radii);
}

}  // namespace clespan::detail
