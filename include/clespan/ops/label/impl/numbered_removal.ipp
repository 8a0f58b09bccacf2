#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/array/notes.hpp>
#include <clespan/ops/label/impl/numbered_removal.hpp>

namespace clespan::detail {

CLESPAN_DECL bool try_keeping_numbered(call& call, object_measure measure, double least,
                                       double greatest, label_ids ids) {
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const array_ref& labels = call.src();
  pixel_notes notes = notes_on(labels);
  if (!notes.counts_objects_of(call.frames()) || labels.size() > UINT32_MAX ||
      notes.most_objects >= INT32_MAX ||
      notes.most_objects / call.frames() > most_labels(dst.type)) {
    return false;
  }
  const array_ref before = notes.objects_before;
  const auto frames = static_cast<cl_int>(call.frames());
  const array_ref table = op.temporary(pixel_type::uint32, {notes.most_objects + 1});
  const std::size_t groups = (std::min)(divide_up(table.size(), 16384), op.tuning().entry_groups);
  compiled_program& program = op.build({&kernels::scan_cl, &kernels::kept_entries_cl}, {});
  op.run(program, "clear_entries", groups, {writes(table), reads(before), frames});
  measure(
      label_index(op, joined_labels(op, labels, before), static_cast<cl_uint>(notes.most_objects)),
      table);

  const auto lowest = convert_pixel<std::int64_t>(std::ceil(least));
  const auto highest = convert_pixel<std::int64_t>(std::floor(greatest));
  const array_ref totals = op.temporary(pixel_type::uint32, {groups});
  op.run(program, "count_kept", groups,
         {reads(table), reads(before), frames, lowest, highest, writes(totals)});
  op.run(program, "number_kept", groups,
         {writes(table), reads(before), frames, lowest, highest, reads(totals)});
  const bool keeps_ids = ids == label_ids::keep;
  store(op,
        formula(pixel_type::uint32,
                text({"a == 0 || b[c + a] >> 31 == 0 ? 0 : ",
                      keeps_ids ? "a" : "(b[c + a] - b[c]) & INT_MAX"}),
                {labels, table_term(table), objects_before_each_frame(labels, before)}),
        dst);
  notes.objects_before =
      keeps_ids
          ? array_ref()
          : stored(op, formula(pixel_type::uint32, "b[a] & INT_MAX", {before, table_term(table)}));
  leave_notes(dst, notes);
  return true;
}

}  // namespace clespan::detail
