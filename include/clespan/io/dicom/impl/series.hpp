#pragma once

// From frames to volumes.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <clespan/io/dicom/impl/frames.hpp>
#include <clespan/io/impl/array_reader.hpp>
#include <clespan/io/impl/pieces.hpp>

namespace clespan::detail {

using dicom_frames = std::vector<dicom_frame>;

inline bool are_near(const std::vector<double>& a, const std::vector<double>& b, double tolerance) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](double x, double y) { return std::abs(x - y) <= tolerance; });
}

/// The frames of each series and orientation. The largest come first, and so before their scouts.
/// A file that cannot be read spoils only its own series.
inline std::vector<dicom_frames> group_frames(const std::vector<std::filesystem::path>& files) {
  std::vector<dicom_frames> in_file(files.size());
  std::vector<std::string> ids(files.size());
  std::vector<std::exception_ptr> problems(files.size());
  for_each_in_parallel(files.size(), io_threads(files.size(), 0), [&](std::size_t index) {
    const dicom_contents contents(files[index]);
    ids[index] = contents.series_id;
    try {
      in_file[index] = contents.frames();
    } catch (const io_error&) {
      if (ids[index].empty()) throw;
      problems[index] = std::current_exception();
    }
  });
  std::vector<dicom_frames> groups;
  std::map<std::string, dims> of_series;
  for (std::size_t index = 0; index < files.size(); ++index) {
    for (dicom_frame& frame : in_file[index]) {
      dims& own = of_series[ids[index]];
      const auto found = std::find_if(own.rbegin(), own.rend(), [&](std::size_t group) {
        return are_near(groups[group].front().orientation, frame.orientation, 1e-3);
      });
      const std::size_t group = found == own.rend() ? own.emplace_back(groups.size()) : *found;
      if (group == groups.size()) groups.emplace_back();
      groups[group].push_back(std::move(frame));
    }
  }
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (problems[index]) {
      dims& own = of_series[ids[index]];
      if (own.empty()) own.push_back(groups.size());
      groups.resize((std::max)(groups.size(), own.back() + 1));
      for (const std::size_t group : own) groups[group].push_back({.problem = problems[index]});
    } else if (in_file[index].empty() && of_series.contains(ids[index]) && !ids[index].empty()) {
      refuse_to_read(files[index], {"it is truncated: it has no pixel data"});
    }
  }
  std::multimap<std::size_t, dicom_frames, std::greater<>> by_size;
  for (dicom_frames& group : groups) {
    const std::size_t rank = (2 * group.size()) + (group.back().problem ? 1 : 0);
    by_size.emplace(rank, std::move(group));
  }
  groups.clear();
  for (auto& entry : by_size) groups.push_back(std::move(entry.second));
  return groups;
}

inline void require_like_frames(const std::filesystem::path& path, const dicom_frames& frames) {
  if (frames.back().problem) std::rethrow_exception(frames.back().problem);
  const dicom_frame& first = frames.front();
  for (const dicom_frame& frame : frames) {
    const bool is_alike =
        frame.file->extents == first.file->extents && frame.coding.stored == first.coding.stored;
    if (is_alike &&
        are_near(frame.spacing, first.spacing, first.spacing.empty() ? 0 : 1e-3 * first.spacing[0]))
      continue;
    refuse_to_read(path,
                   {"its slices do not form a volume: '", first.file->path.filename().string(),
                    "' and '", frame.file->path.filename().string(), "' differ in ",
                    is_alike ? "their pixel spacing" : "size or pixel type"});
  }
}

/// Sorts placed frames along their normal, and returns their step.
inline double sort_slices(const std::filesystem::path& path, dicom_frames& frames) {
  const vector3 normal = frames.front().normal();
  const auto height = [&](const dicom_frame& frame) { return dot(frame.place(), normal); };
  const auto name = [](const dicom_frame& frame) { return frame.file->path.filename().string(); };
  for (const dicom_frame& frame : frames) {
    if (!std::isfinite(length_of(frame.place())))
      refuse_to_read(frame.file->path, {"its position is out of range"});
  }
  std::sort(frames.begin(), frames.end(),
            [&](const auto& a, const auto& b) { return height(a) < height(b); });
  const double step =
      (height(frames.back()) - height(frames.front())) / static_cast<double>(frames.size() - 1);
  // Positions are often rounded to a hundredth of a millimetre.
  const double tolerance = (std::min)(0.2 * step, (0.01 * step) + 0.011);
  const auto gap_before = [&](std::size_t z) { return height(frames[z]) - height(frames[z - 1]); };
  std::size_t least = 1;
  std::size_t greatest = 1;
  bool is_even = true;
  for (std::size_t z = 1; z < frames.size(); ++z) {
    if (gap_before(z) < gap_before(least)) least = z;
    if (gap_before(z) > gap_before(greatest)) greatest = z;
    const double risen = height(frames[z]) - height(frames[0]);
    is_even = is_even && std::abs(risen - (static_cast<double>(z) * step)) <= tolerance;
  }
  if (gap_before(least) <= 1e-3 * step) {
    refuse_to_read(path,
                   {"'", name(frames[least - 1]), "' and '", name(frames[least]),
                    "' have slices at the same position, as copies, echoes or time points do; ",
                    "give the files of one volume"});
  }
  if (!is_even) {
    const auto shown = [](double length) { return std::round(length * 1e4) / 1e4; };
    refuse_to_read(path, {"its slice spacing is uneven, or slices are missing: the steps run from ",
                          shown(gap_before(least)), " to ", shown(gap_before(greatest)),
                          " mm, and the longest comes before '", name(frames[greatest]), "'"});
  }
  for (const dicom_frame& frame : frames) {
    const vector3 moved = difference(frame.place(), frames[0].place());
    if (length_of(cross(moved, normal)) > (0.003 * length_of(moved)) + (2 * tolerance)) {
      refuse_to_read(path, {"its slices are shifted against each other, as by a gantry tilt"});
    }
  }
  return step;
}

/// Puts the frames in order, and returns the axis that runs through them.
inline stored_axis order_frames(const std::filesystem::path& path, dicom_frames& frames,
                                bool is_listed) {
  const dicom_frame& first = frames.front();
  const bool is_one_file = first.file == frames.back().file;
  if (frames.size() == 1) return {'Z', 1};
  if (!std::all_of(frames.begin(), frames.end(),
                   [](const auto& frame) { return frame.is_placed(); })) {
    if (!is_one_file && !is_listed) {
      refuse_to_read(
          path,
          {"its images have no positions to sort them by; give a list of the files in order"});
    }
    return {is_one_file && first.file->is_movie ? 'T' : 'Z', frames.size(), first.file->z_step,
            "mm"};
  }
  const auto is_at_first = [&](const dicom_frame& frame) {
    return frame.position == first.position;
  };
  if (is_one_file && std::all_of(frames.begin(), frames.end(), is_at_first))
    return {'T', frames.size()};
  return {'Z', frames.size(), sort_slices(path, frames), "mm"};
}

}  // namespace clespan::detail
