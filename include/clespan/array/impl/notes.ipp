#pragma once

#include <memory>
#include <utility>

#include <clespan/array/notes.hpp>
#include <clespan/array/storage.hpp>

namespace clespan::detail {

CLESPAN_DECL void leave_notes(const array_ref& array, pixel_notes notes) {
  if (array.size() == 0 || !array.is_plain()) return;
  notes.type = array.type;
  notes.pixels = array.size();
  array.memory->set_notes(std::make_shared<const pixel_notes>(std::move(notes)));
}

CLESPAN_DECL pixel_notes notes_on(const array_ref& array) {
  if (array.size() == 0 || !array.is_plain()) return {};
  const std::shared_ptr<const pixel_notes> notes = array.memory->notes();
  if (!notes || notes->type != array.type || notes->pixels != array.size()) return {};
  return *notes;
}

}  // namespace clespan::detail
