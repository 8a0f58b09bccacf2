#pragma once

#include <clespan/array/reach.hpp>
#include <clespan/array/transfer.hpp>

namespace clespan::detail {

CLESPAN_DECL void transfer_now(direction way, const host_ref& host, const array_ref& array) {
  note_transfer(way == direction::to_host, array);
  if (array.size() > 0) transfer(array.home(), way, host, array);
}

}  // namespace clespan::detail
