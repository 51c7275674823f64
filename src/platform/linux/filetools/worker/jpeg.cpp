#include <cmath>
#include <cstdio>
// This needs <cstdio> first.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

#include "base/finally.h"
#include "platform/linux/filetools/worker/codecs.h"
#include "platform/linux/filetools/worker/metadata.h"
#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {
namespace {

using Keep = Recoding::Keep;

jpeg_error_mgr* throwing(jpeg_error_mgr& errors) {
  jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr codec) {
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    damaged("JPEG");
  };
  // libjpeg only warns when it paints the rest of a picture grey. Its other warnings are of cameras' quirks.
  errors.emit_message = [](j_common_ptr codec, int /*level*/) {
    constexpr std::array<int, 4> kLosses{JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE,
                                         JWRN_MUST_RESYNC};
    if (std::ranges::count(kLosses, codec->err->msg_code) > 0) damaged("JPEG");
  };
  return &errors;
}

std::string_view data_of(const jpeg_marker_struct& marker) {
  return {reinterpret_cast<const char*>(marker.data), marker.data_length};
}

struct JpegReader : jpeg_decompress_struct {
  explicit JpegReader(std::string_view jpeg) : jpeg_decompress_struct{} {
    err = throwing(errors);
    jpeg_create_decompress(this);
    jpeg_mem_src(this, reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size());
    constexpr int kWhole = 0xffff;
    jpeg_save_markers(this, JPEG_COM, kWhole);
    for (int number = 0; number < 16; ++number) jpeg_save_markers(this, JPEG_APP0 + number, kWhole);
    jpeg_read_header(this, TRUE);
  }
  JpegReader(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(this); }

  int orientation() const {
    for (const auto* one = marker_list; one != nullptr; one = one->next) {
      if (data_of(*one).starts_with(kExifMark)) return orientation_in(data_of(*one));
    }
    return 1;
  }

  jpeg_error_mgr errors{};
};

struct JpegWriter : jpeg_compress_struct {
  JpegWriter() : jpeg_compress_struct{} {
    err = throwing(errors);
    jpeg_create_compress(this);
    jpeg_mem_dest(this, &buffer, &size);
  }
  JpegWriter(const JpegWriter&) = delete;
  ~JpegWriter() { jpeg_destroy_compress(this); }

  void add_marker(int type, std::string_view data) {
    jpeg_write_marker(this, type, reinterpret_cast<const JOCTET*>(data.data()), data.size());
  }

  std::string finish() {
    jpeg_finish_compress(this);
    const Finally release([&] { std::free(buffer); });
    return {reinterpret_cast<const char*>(buffer), size};
  }

  jpeg_error_mgr errors{};
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
};

using Factors = std::array<float, DCTSIZE2>;

// A tie goes towards zero, where photos have more of their values and each costs fewer bits.
void rescale(JCOEF* block, const Factors& factors) {
  for (std::size_t index = 0; index < DCTSIZE2; ++index) {
    const float exact = static_cast<float>(block[index]) * factors[index];
    block[index] = static_cast<JCOEF>(exact + std::copysign(0.499F, exact));
  }
}

// No step becomes finer than it was, which would cost bytes and bring nothing back.
void coarsen(JpegReader& from, jvirt_barray_ptr* planes, JpegWriter& to, int quality) {
  jpeg_set_quality(&to, quality, TRUE);
  const std::array standard{*to.quant_tbl_ptrs[0], *to.quant_tbl_ptrs[1]};
  const bool has_chroma = from.jpeg_color_space == JCS_YCbCr || from.jpeg_color_space == JCS_YCCK;
  for (int channel = 0; channel < from.num_components; ++channel) {
    const jpeg_component_info& old = from.comp_info[channel];
    if (old.quant_table == nullptr || channel >= NUM_QUANT_TBLS) damaged("JPEG");
    JQUANT_TBL steps = standard.at(has_chroma && (channel == 1 || channel == 2) ? 1 : 0);
    Factors factors{};
    for (std::size_t index = 0; index < DCTSIZE2; ++index) {
      const UINT16 step = old.quant_table->quantval[index];
      steps.quantval[index] = std::max(steps.quantval[index], step);
      factors[index] = static_cast<float>(step) / static_cast<float>(steps.quantval[index]);
    }
    to.quant_tbl_ptrs[channel] = jpeg_alloc_quant_table(reinterpret_cast<j_common_ptr>(&to));
    *to.quant_tbl_ptrs[channel] = steps;
    to.comp_info[channel].quant_tbl_no = channel;

    for (JDIMENSION row = 0; row < old.height_in_blocks; ++row) {
      JBLOCKROW blocks =
          *from.mem->access_virt_barray(reinterpret_cast<j_common_ptr>(&from), planes[channel], row, 1, TRUE);
      for (JDIMENSION column = 0; column < old.width_in_blocks; ++column) rescale(blocks[column], factors);
    }
  }
}

void carry_markers(const JpegReader& from, JpegWriter& to, Keep keep) {
  if (keep == Keep::pixels) return;
  if (keep == Keep::appearance && from.orientation() != 1) {
    to.add_marker(JPEG_APP0 + 1, std::string(kExifMark) + exif_of(from.orientation()));
  }
  for (const auto* marker = from.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data = data_of(*marker);
    const auto is = [&](int number, std::string_view mark) {
      return marker->marker == JPEG_APP0 + number && data.starts_with(mark);
    };
    // libjpeg writes the first two itself, and the third points to what followed the picture.
    if (is(0, "JFIF") || is(14, "Adobe") || is(2, "MPF")) continue;
    if (keep == Keep::everything || is(2, "ICC_PROFILE")) to.add_marker(marker->marker, data);
  }
}

}  // namespace

JpegHeader read_jpeg_header(std::string_view jpeg) {
  JpegReader reader(jpeg);
  JOCTET* profile = nullptr;
  unsigned size = 0;
  jpeg_read_icc_profile(&reader, &profile, &size);
  const Finally release([&] { std::free(profile); });
  return {.width = reader.image_width,
          .height = reader.image_height,
          .channels = static_cast<std::size_t>(reader.num_components),
          .orientation = reader.orientation(),
          .inverted = reader.num_components == 4 && reader.saw_Adobe_marker == TRUE,
          .profile = {profile, profile + size}};
}

Recoded recode_jpeg(std::string_view jpeg, const Recoding& how) {
  JpegReader from(jpeg);
  jvirt_barray_ptr* planes = jpeg_read_coefficients(&from);
  JpegWriter to;
  jpeg_copy_critical_parameters(&from, &to);
  if (how.quality) coarsen(from, planes, to, *how.quality);
  to.optimize_coding = TRUE;
  if (from.progressive_mode == TRUE) jpeg_simple_progression(&to);
  // Readers tell the colour space by which of these are there.
  to.write_JFIF_header = from.saw_JFIF_marker;
  to.write_Adobe_marker = from.saw_Adobe_marker;
  jpeg_write_coefficients(&to, planes);
  carry_markers(from, to, how.keep);
  constexpr std::size_t kMostPadding = 4'096;
  return {.jpeg = to.finish(), .had_extras = from.src->bytes_in_buffer > kMostPadding};
}

std::string encode_jpeg(const Pixels& pixels, int quality) {
  JpegWriter to;
  to.image_width = pixels.width;
  to.image_height = pixels.height;
  to.input_components = static_cast<int>(pixels.channels);
  to.in_color_space = pixels.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&to);
  jpeg_set_quality(&to, quality, TRUE);
  to.optimize_coding = TRUE;
  jpeg_start_compress(&to, TRUE);
  while (to.next_scanline < to.image_height) {
    const char* start = pixels.samples.data() + to.next_scanline * pixels.width * pixels.channels;
    auto* row = reinterpret_cast<JSAMPROW>(const_cast<char*>(start));
    jpeg_write_scanlines(&to, &row, 1);
  }
  return to.finish();
}

}  // namespace deskgate::platform::filetools
