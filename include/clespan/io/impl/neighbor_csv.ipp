#pragma once

#include <clespan/base/file.hpp>
#include <clespan/io/neighbor_csv.hpp>

namespace clespan {

inline void write_csv(const std::filesystem::path& path, const neighbor_graph& graph) {
  std::string rows = "label,neighbor_label,contact_faces,contact_area\n";
  for (const neighbor_edge& edge : graph.edges()) {
    detail::append_text(rows, {edge.label, ",", edge.neighbor_label, ",", edge.contact.faces, ",",
                               edge.contact.area, "\n"});
  }
  detail::write_file(path, rows);
}

inline void write_csv(const std::filesystem::path& path, const neighbor_table& table) {
  std::vector<csv_column> columns;
  for (const std::string& name : table.names()) columns.push_back({name, table[name]});
  clespan::write_csv(path, columns);
}

}  // namespace clespan
