#pragma once

// Decoding one compressed frame.

#include <gdcmImage.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTrace.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include <clespan/io/dicom/impl/frames.hpp>

namespace clespan::detail {

/// What a JPEG stream of any kind says of itself.
struct coded_picture {
  dims extents;  // rows, columns and samples
  unsigned bits = 0;
};

inline coded_picture picture_in(const std::string& stream, dicom_packing packing) {
  const binary_fields fields{stream, std::endian::big};
  if (packing == dicom_packing::jpeg_2000) {
    const std::size_t start = (std::min)(stream.find("\xFF\x4F\xFF\x51"), stream.size());
    const auto size = [&](std::size_t index) {
      return fields.get<std::uint32_t>(start + 8, index);
    };
    return {{size(1) - size(3), size(0) - size(2), fields.get<std::uint16_t>(start + 40)},
            (fields.get<std::uint8_t>(start + 42) % 128U) + 1};
  }
  for (std::size_t at = 2;
       stream.starts_with("\xFF\xD8") && fields.get<std::uint8_t>(at) == 0xFF;) {
    const auto marker = fields.get<std::uint8_t>(at + 1);
    if (packing == dicom_packing::jpeg_ls ? marker == 0xF7 : marker >= 0xC0 && marker <= 0xC3) {
      return {{fields.get<std::uint16_t>(at + 5), fields.get<std::uint16_t>(at + 7),
               fields.get<std::uint8_t>(at + 9)},
              fields.get<std::uint8_t>(at + 4)};
    }
    at += marker == 0xFF ? 1U : 2U + fields.get<std::uint16_t>(at + 2);
  }
  return {};
}

/// Each byte of each sample has a segment of runs, the highest byte first. GDCM ends the process
/// when one is damaged.
inline bool decode_runs(const std::string& stream, const dims& extents, std::size_t pixel_bytes,
                        std::byte* samples) {
  const binary_fields header{stream.substr(0, 64)};
  const std::size_t segments = extents[2] * pixel_bytes;
  if (header.get<std::uint32_t>(0) != segments) return false;
  for (std::size_t segment = 0; segment < segments; ++segment) {
    const std::size_t start = header.get<std::uint32_t>(4, segment);
    const std::size_t end =
        segment + 1 < segments ? header.get<std::uint32_t>(4, segment + 1) : stream.size();
    if (start < 64 || start > end || end > stream.size()) return false;
    std::byte* next = samples + (segment - (segment % pixel_bytes)) +
                      (std::endian::native == std::endian::big ? segment : ~segment) % pixel_bytes;
    std::size_t at = start;
    for (std::size_t done = 0, count = extents[0] * extents[1]; done < count;) {
      if (at >= end) return false;
      const std::size_t code = static_cast<std::uint8_t>(stream[at++]);
      const std::size_t stored = code < 128 ? code + 1 : code > 128 ? 1 : 0;
      const std::size_t length = (std::min)(code > 128 ? 257 - code : stored, count - done);
      if (stored > end - at) return false;
      copy_line(reinterpret_cast<const std::byte*>(&stream[at]), code < 128 ? 1 : 0,
                next + (done * segments), segments, length, 1);
      at += stored;
      done += length;
    }
  }
  return true;
}

inline bool decode_jpeg(const dicom_frame& frame, std::string stream, std::byte* samples) {
  const dicom_file& file = *frame.file;
  const std::size_t pixel_bytes = frame.coding.bytes();
  // GDCM takes for granted that the stream is whole, and that it agrees with the file.
  const coded_picture picture = picture_in(stream, file.packing);
  const std::size_t end = stream.rfind("\xFF\xD9");
  if (picture.extents != file.extents || divide_up(picture.bits, 8) != pixel_bytes ||
      end == std::string::npos || stream.size() >= UINT32_MAX - 1) {
    return false;
  }
  stream.resize(stream.size() + (stream.size() % 2));
  [[maybe_unused]] static const bool is_quiet =
      (gdcm::Trace::WarningOff(), gdcm::Trace::ErrorOff(), true);

  gdcm::Fragment fragment;
  fragment.SetByteValue(stream.data(), static_cast<std::uint32_t>(stream.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = gdcm::SequenceOfFragments::New();
  fragments->AddFragment(fragment);
  gdcm::DataElement pixels(gdcm::Tag(0x7FE0, 0x0010));
  pixels.SetValue(*fragments);
  const auto narrow = [](std::size_t value) { return static_cast<std::uint16_t>(value); };
  using colours = gdcm::PhotometricInterpretation;
  const colours::PIType stated = colours::GetPIType(file.colours.c_str());
  const bool is_known = stated != colours::PI_END && colours(stated).GetSamplesPerPixel() == 3;
  gdcm::Image image;
  image.SetNumberOfDimensions(2);
  image.SetColumns(narrow(file.extents[1]));
  image.SetRows(narrow(file.extents[0]));
  image.SetPixelFormat(gdcm::PixelFormat(narrow(file.extents[2]), narrow(8 * pixel_bytes),
                                         narrow(picture.bits), narrow(picture.bits - 1),
                                         narrow(facts(frame.coding.stored).is_signed ? 1 : 0)));
  image.SetPhotometricInterpretation(file.extents[2] == 1 ? colours::MONOCHROME2
                                     : is_known           ? stated
                                                          : colours::RGB);
  image.SetTransferSyntax(gdcm::TransferSyntax::GetTSType(file.syntax.c_str()));
  image.SetDataElement(pixels);
  try {
    return image.GetBuffer(reinterpret_cast<char*>(samples));
  } catch (const std::exception&) {
    return false;
  }
}

/// Gives the samples of each pixel side by side.
inline void decode_frame(const dicom_frame& frame, const byte_file& file, std::byte* samples) {
  std::string stream;
  for (const auto& [offset, length] : frame.bytes) stream += file.bytes_at(offset, length);
  const dicom_file& own = *frame.file;
  const std::size_t bytes = frame.coding.bytes();
  if (own.packing == dicom_packing::none) {
    const dims planes{own.extents[1] * bytes, bytes, own.extents[0] * own.extents[1] * bytes};
    const dims dense = dense_steps(own.extents, bytes);
    copy_strided(stream.data(), own.is_planar ? planes : dense, {samples, dense}, own.extents,
                 bytes);
  } else if (own.packing == dicom_packing::runs ? !decode_runs(stream, own.extents, bytes, samples)
                                                : !decode_jpeg(frame, std::move(stream), samples)) {
    file.refuse({"it is truncated or damaged: a frame cannot be decoded"});
  }
  if (!own.colours.starts_with("YBR_FULL") || own.extents[2] != 3 || bytes != 1) return;
  auto* pixel = reinterpret_cast<std::uint8_t*>(samples);
  for (std::size_t left = own.extents[0] * own.extents[1]; left > 0; --left, pixel += 3) {
    const double grey = pixel[0] + 0.5;
    const double blue = pixel[1] - 128;
    const double red = pixel[2] - 128;
    pixel[0] = convert_pixel<std::uint8_t>(grey + (1.402 * red));
    pixel[1] = convert_pixel<std::uint8_t>(grey - (0.344136 * blue) - (0.714136 * red));
    pixel[2] = convert_pixel<std::uint8_t>(grey + (1.772 * blue));
  }
}

}  // namespace clespan::detail
