#pragma once

#include <clespan/ops/label.hpp>
#include <clespan/ops/measure.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

inline void add_measure(const inputs& in) {
  row("relabel", [&] { return cle::relabel_sequential(in.labels); });
  row("size_filter", [&] { return cle::remove_small_labels(in.labels, 300); });
  row("edge_filter", [&] { return cle::remove_labels_on_edges(in.labels); });
  row("mean_map", [&] { return cle::mean_intensity_map(in.volume, in.labels); });
  row("stats_extended", [&] { return cle::extended_labels_statistics(in.labels, in.volume); });
}

inline void save_measure(const inputs& in, const saver& save) {
  save("relabel", cle::pull(cle::copy<float>(cle::relabel_sequential(in.labels))));
  save("size_filter", cle::pull(cle::copy<float>(cle::remove_small_labels(in.labels, 300))));
  save("edge_filter", cle::pull(cle::copy<float>(cle::remove_labels_on_edges(in.labels))));
  save("mean_map", cle::pull(cle::mean_intensity_map(in.volume, in.labels)));
}

}  // namespace bench
