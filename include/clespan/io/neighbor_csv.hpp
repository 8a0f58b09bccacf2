#pragma once

#include <clespan/io/csv.hpp>
#include <clespan/ops/neighbors/graph.hpp>
#include <clespan/ops/neighbors/table.hpp>

namespace clespan {

/// Writes the edges() of a graph as a CSV table with the columns `label`, `neighbor_label`,
/// `contact_faces` and `contact_area`. Throws io_error; an old file then stays as it was.
inline void write_csv(const std::filesystem::path& path, const neighbor_graph& graph);

/// Writes the result of labels_neighbors_statistics() as a CSV table. Numbers read back exactly.
/// Throws io_error; an old file then stays as it was.
inline void write_csv(const std::filesystem::path& path, const neighbor_table& table);

}  // namespace clespan

#include <clespan/io/impl/neighbor_csv.ipp>
