#include <png.h>

#include "base/finally.h"
#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {

std::string repack_png(std::string_view png) {
  const auto on_error = [](png_structp /*codec*/, png_const_charp /*message*/) { damaged("PNG"); };
  const auto on_warning = [](png_structp /*codec*/, png_const_charp /*message*/) {};
  png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
  png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
  png_infop image = png_create_info_struct(reader);
  const Finally release([&] {
    png_destroy_write_struct(&writer, nullptr);
    png_destroy_read_struct(&reader, &image, nullptr);
  });
  for (png_structp codec : {reader, writer}) {
    // Chunks that libpng is not left to interpret are carried over byte for byte, with whatever flaws.
    png_set_keep_unknown_chunks(codec, PNG_HANDLE_CHUNK_ALWAYS, nullptr, -1);
  }

  png_set_read_fn(reader, &png, [](png_structp codec, png_bytep into, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(codec));
    if (rest.copy(reinterpret_cast<char*>(into), size) < size) damaged("PNG");
    rest.remove_prefix(size);
  });
  png_read_png(reader, image, PNG_TRANSFORM_IDENTITY, nullptr);

  std::string packed;
  const auto append = [](png_structp codec, png_bytep bytes, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(codec))->append(reinterpret_cast<const char*>(bytes), size);
  };
  png_set_write_fn(writer, &packed, append, [](png_structp /*codec*/) {});
  png_set_compression_level(writer, 9);
  png_set_compression_buffer_size(writer, std::size_t{1} << 20U);
  png_write_png(writer, image, PNG_TRANSFORM_IDENTITY, nullptr);
  return packed;
}

}  // namespace deskgate::platform::filetools
