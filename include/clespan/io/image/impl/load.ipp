#pragma once

#include <cstddef>

#include <clespan/array/reach.hpp>
#include <clespan/array/staging.hpp>
#include <clespan/io/image/load.hpp>
#include <clespan/runtime/pinned_memory.hpp>

namespace clespan::detail {

CLESPAN_IO_DECL void load_into(const array_ref& array, const image_input& input) {
  note_transfer(false, array);
  const dims extents = dims_of(input.info().shape);
  const array_ref volume = reshape_of(array, extents);
  const stream line = array.home();
  spares<work_buffer> buffers;
  input.for_each_piece_of(box_over(extents), [&](const box& piece) {
    const auto decode = [&](void* pixels) {
      input.read_piece(piece, image_input::window_over(pixels, piece, array.type), buffers);
    };
    const auto upload = [&](host_ref host) {
      host.one_thread = true;
      transfer(line, direction::to_device, host,
               box_of(volume, piece.origin, piece.extents, "load"));
    };
    const std::size_t bytes = piece.size() * array.pixel_bytes();
    if (bytes <= pinned_memory::chunk_bytes) {
      upload({nullptr, [&](std::size_t, std::size_t, void* chunk) { decode(chunk); }});
      return;
    }
    buffers.lend([&](work_buffer& buffer) {
      std::byte* pixels = buffer.room_for(bytes);
      decode(pixels);
      upload(dense_host(pixels));
    });
  });
}

}  // namespace clespan::detail
