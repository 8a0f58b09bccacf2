#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/ops/neighbors/impl/contacts.hpp>
#include <clespan/tiles/whole/joined.hpp>
#include <clespan/tiles/whole/neighbors.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

/// The faces between two ids, of which the second may be 0.
struct id_contact {
  std::array<std::uint32_t, 2> ids;
  std::array<std::uint64_t, 3> faces;  // across x, y and z
};

/// Sorts them, and adds up those of the same ids.
CLESPAN_DECL void merge_contacts(std::vector<id_contact>& contacts) {
  std::sort(contacts.begin(), contacts.end(),
            [](const id_contact& a, const id_contact& b) { return a.ids < b.ids; });
  std::size_t kept = 0;
  for (const id_contact& next : contacts) {
    if (kept == 0 || contacts[kept - 1].ids != next.ids) {
      contacts[kept++] = next;
      continue;
    }
    for (std::size_t axis = 0; axis < 3; ++axis)
      contacts[kept - 1].faces.at(axis) += next.faces.at(axis);
  }
  contacts.resize(kept);
}

/// Those whose first pixel lies in `counted`, from both sides. Each object has one with 0.
CLESPAN_DECL std::vector<id_contact> contacts_in(const operation& op, const array_ref& labels,
                                                 const dims& counted) {
  const label_index index(op, labels);
  if (index.count() == 0) return {};
  const std::vector<std::uint32_t> ids = download<std::uint32_t>(op.line(), index.ids());
  const auto table = download<std::uint32_t>(op.line(), find_contacts(op, index, counted));
  std::vector<id_contact> found;
  for (std::size_t rank = 1; rank < ids.size(); ++rank) found.push_back({{ids[rank], 0}, {}});
  for (std::size_t at = 0; at + contact_words <= table.size(); at += contact_words) {
    if (table[at] == 0) continue;
    id_contact next{{ids[table[at]], ids[table[at + 1] - 1]}, {}};
    for (std::size_t axis = 0; axis < 3; ++axis)
      next.faces.at(axis) =
          table[at + 2 + (2 * axis)] | (std::uint64_t{table[at + 3 + (2 * axis)]} << 32U);
    found.push_back(next);
    if (next.ids[1] != 0) found.push_back({{next.ids[1], next.ids[0]}, next.faces});
  }
  return found;
}

/// Of contacts that are merged.
CLESPAN_DECL device_graph graph_of(std::string_view name, const stream& line,
                                   const std::vector<id_contact>& contacts) {
  if (contacts.size() > most_list_entries) fail<out_of_memory>({name, ": too many labels touch"});
  std::vector<std::uint32_t> ids{0};
  for (const id_contact& each : contacts) {
    if (each.ids[1] == 0) ids.push_back(each.ids[0]);
  }
  std::vector<std::uint32_t> offsets{0};
  std::vector<std::uint64_t> keys;
  std::vector<std::uint64_t> faces;
  std::vector<std::uint64_t> background_faces(3);
  std::size_t longest = 0;
  for (const id_contact& each : contacts) {
    std::vector<std::uint64_t>& list = each.ids[1] == 0 ? background_faces : faces;
    list.insert(list.end(), each.faces.begin(), each.faces.end());
    if (each.ids[1] == 0) {
      offsets.push_back(static_cast<std::uint32_t>(keys.size()));
      continue;
    }
    keys.push_back(static_cast<std::uint64_t>(
        std::lower_bound(ids.begin(), ids.end(), each.ids[1]) - ids.begin()));
    longest = (std::max)(longest, keys.size() - offsets.back());
  }
  offsets.push_back(static_cast<std::uint32_t>(keys.size()));
  return {{ids.size(), longest, upload(line, offsets, name), upload(line, keys, name)},
          upload(line, ids, name),
          upload(line, faces, name),
          upload(line, background_faces, name)};
}

CLESPAN_DECL neighbor_graph touching_in(const volume_state& labels,
                                        const neighbor_options& options) {
  constexpr std::string_view name = "touching_neighbors";
  const pixel_size pixel(name, options.spacing, labels.source.extents);
  const joined_volumes joined(name, {{"labels", labels}}, 1);
  std::mutex mutex;
  std::vector<id_contact> contacts;
  std::size_t merged = 0;
  volume_passes(name, joined.lead(), 1)
      .run([&](const operation& op, const array_ref& pixels, const tile_place& place) {
        const box around = joined.around(place);
        box onward = place.core;
        for (std::size_t axis = 0; axis < onward.origin.size(); ++axis)
          onward.extents[axis] = around.origin[axis] + around.extents[axis] - onward.origin[axis];
        const array_ref own =
            op.input("labels", part_of(joined.read(0, op, pixels, place), around, onward));
        const std::vector<id_contact> found = contacts_in(op, own, place.core.extents);
        if (place.probe) return;
        const std::lock_guard lock(mutex);
        contacts.insert(contacts.end(), found.begin(), found.end());
        if (contacts.size() <= 2 * merged) return;
        merge_contacts(contacts);
        merged = contacts.size();
      });
  contacts = gather_values(labels.members(), contacts);
  merge_contacts(contacts);
  std::shared_ptr<const graph_state> graph;
  labels.members().together([&] {
    graph = std::make_shared<const graph_state>(graph_of(name, labels.first_stream(), contacts),
                                                pixel, false);
  });
  return access::make<neighbor_graph>(graph);
}

}  // namespace clespan::detail
