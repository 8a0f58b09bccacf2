#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/table.hpp>
#include <clespan/ops/measure/measure_options.hpp>
#include <clespan/ops/measure/property.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan {

/// An image to measure. Its columns end with an underscore and the name, unless that is empty.
class channel {
 public:
  template <readable_or_frames Image>
  channel(std::string name, const Image& image) : state_{std::move(name), detail::term_of(image)} {}

 private:
  friend struct detail::access;

  std::pair<std::string, detail::term> state_;
};

namespace detail {
table measure_objects(std::string_view name, const term& labels,
                      const std::vector<channel>& channels, const std::vector<property>& properties,
                      const measure_options& options);
}  // namespace detail

/// A row for each id that occurs, in order: a column `label`, and then those of each property. Of
/// frames, the first column is `frame`. Only what is asked for is computed. Throws shape_error if
/// the shapes differ, and argument_error for a property that needs other axes or more channels.
template <readable_or_frames Labels>
[[nodiscard]] table measure_objects(const Labels& labels, const std::vector<channel>& channels,
                                    const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  return detail::measure_objects("measure_objects", detail::term_of(detail::as_labels(labels)),
                                 channels, properties, options);
}

/// As above, with one channel that has no name.
template <readable_or_frames Labels, readable_or_frames Intensity>
[[nodiscard]] table measure_objects(const Labels& labels, const Intensity& intensity,
                                    const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  return clespan::measure_objects(detail::labels_of<Intensity>(labels),
                                  std::vector{channel("", intensity)}, properties, options);
}

/// As above, for shapes alone.
template <readable_or_frames Labels>
[[nodiscard]] table measure_objects(const Labels& labels, const std::vector<property>& properties,
                                    const measure_options& options = {}) {
  return clespan::measure_objects(labels, std::vector<channel>(), properties, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/objects.ipp>
#endif
