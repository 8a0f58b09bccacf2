#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <clespan/io/csv.hpp>
#include <clespan/ops/neighbors/graph.hpp>
#include <clespan/ops/neighbors/table.hpp>

namespace clespan {

/// Writes the edges() of a graph as a CSV table with the columns `label`, `neighbor_label`,
/// `contact_faces` and `contact_area`. Throws io_error; an old file then stays as it was.
inline void write_csv(const std::filesystem::path& path, const neighbor_graph& graph) {
  std::string rows = "label,neighbor_label,contact_faces,contact_area\n";
  for (const neighbor_edge& edge : graph.edges()) {
    detail::append_text(rows, {edge.label, ",", edge.neighbor_label, ",", edge.contact.faces, ",",
                               edge.contact.area, "\n"});
  }
  detail::write_file(path, rows);
}

/// Writes the result of labels_neighbors_statistics() as a CSV table. Numbers read back exactly.
/// Throws io_error; an old file then stays as it was.
inline void write_csv(const std::filesystem::path& path, const neighbor_table& table) {
  std::vector<csv_column> columns;
  for (const std::string& name : table.names()) columns.push_back({name, table[name]});
  clespan::write_csv(path, columns);
}

}  // namespace clespan
