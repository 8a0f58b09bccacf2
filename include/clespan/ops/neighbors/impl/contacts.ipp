#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include <clespan/engines/block_shape.hpp>
#include <clespan/kernels/label.hpp>
#include <clespan/ops/neighbors/impl/contacts.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref find_contacts(const operation& op, const label_index& index,
                                     const dims& counted) {
  if (index.count() == 0) return {};
  const volume_extents size = op.volume_of(index.labels());
  const triple xyz = xyz_of(counted.empty() ? index.labels().extents : counted);
  const std::array ends{static_cast<cl_int>(xyz[0]), static_cast<cl_int>(xyz[1]),
                        static_cast<cl_int>(xyz[2]), 0};
  const std::array<cl_int, 4> bits = block_bits(xyz);
  std::size_t tiles = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    tiles *= divide_up(xyz.at(axis), std::size_t{1} << bits.at(axis));
  }
  compiled_program& program =
      op.build({&kernels::label_rank_cl, &kernels::contact_table_cl, &kernels::find_contacts_cl},
               macros().type("LABEL", index.labels().type));
  // Cells that fill space have about 3 contacts each in a plane, and under 8 in a volume.
  for (std::size_t capacity = 1024 + (index.count() * (size.depth > 1 ? 12 : 6));; capacity *= 4) {
    if (capacity > most_list_entries) fail<out_of_memory>({op.name(), ": too many labels touch"});
    const std::size_t words = capacity * contact_words;
    array_ref table = op.zeros(pixel_type::uint32, words + 1);
    op.run(program, "find_contacts", tiles,
           index.arguments({reads(index.labels()),
                            vector_argument(std::array{size.width, size.height, size.depth, 0}),
                            vector_argument(ends), vector_argument(bits), writes(table),
                            static_cast<cl_uint>(capacity)}));
    if (download<cl_uint>(op.line(), box_of(table, {words}, {1}, op.name()))[0] == 0) return table;
  }
}

CLESPAN_DECL device_graph touching_objects(const operation& op, const label_index& index) {
  const std::size_t rows = index.count() + 1;
  const list_program program = untyped_list_program(op);
  const array_ref table = find_contacts(op, index);
  device_graph graph{.background_faces = op.zeros(pixel_type::uint64, 3 * rows)};
  graph.neighbors = list_maker{program,
                               "list_contacts",
                               table.size() / contact_words,
                               {reads(table), writes(graph.background_faces)}}
                        .sorted(op, rows);
  const array_ref& keys = graph.neighbors.keys;
  graph.faces = op.temporary(pixel_type::uint64, {3 * keys.size()});
  program.run("copy_faces", keys.size(), {reads(table), writes(keys), writes(graph.faces)});
  return graph;
}

CLESPAN_DECL std::shared_ptr<const graph_state> touching_graph(const operation& op,
                                                               const label_index& index,
                                                               const pixel_size& pixel) {
  device_graph graph = touching_objects(op, index);
  graph.ids = index.ids();
  return std::make_shared<const graph_state>(std::move(graph), pixel, false);
}

}  // namespace clespan::detail
