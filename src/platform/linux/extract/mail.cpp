// The process ends after one message, so GMime's objects are not freed.
#include <fmt/core.h>
#include <gmime/gmime.h>

#include "base/failure.h"
#include "base/text.h"
#include "platform/linux/extract/formats.h"

namespace deskgate::platform::formats {
namespace {

std::string message_text(GMimeMessage* message);

std::string body_text(GMimeObject* part) {
  GMimeDataWrapper* content = g_mime_part_get_content(GMIME_PART(part));
  if (content == nullptr) return "";
  GMimeStream* stream = g_mime_stream_mem_new();
  g_mime_data_wrapper_write_to_stream(content, stream);
  const GByteArray* bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
  const char* charset = g_mime_object_get_content_type_parameter(part, "charset");
  const std::string text =
      decode({reinterpret_cast<const char*>(bytes->data), bytes->len}, charset != nullptr ? charset : "");
  return g_mime_content_type_is_type(g_mime_object_get_content_type(part), "text", "html") != 0
             ? html_text_of_utf8(text)
             : text;
}

std::string part_text(GMimeObject* part) {
  if (part == nullptr) return "";
  if (GMIME_IS_MULTIPART_ENCRYPTED(part)) fail(Code::failed, "The e-mail is encrypted.");
  if (GMIME_IS_MESSAGE_PART(part))
    return message_text(g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)));
  if (GMIME_IS_MULTIPART(part)) {
    const bool alternatives =
        g_mime_content_type_is_type(g_mime_object_get_content_type(part), "multipart", "alternative") != 0;
    std::string text;
    for (int index = 0; index < g_mime_multipart_get_count(GMIME_MULTIPART(part)); ++index) {
      const std::string one = part_text(g_mime_multipart_get_part(GMIME_MULTIPART(part), index));
      // The plain alternative is often only a note that says to look at the other.
      if (alternatives && one.size() > 2 * text.size()) text = one;
      if (!alternatives) text += one + '\n';
    }
    return text;
  }
  if (GMIME_IS_TEXT_PART(part) && g_mime_part_is_attachment(GMIME_PART(part)) == 0) return body_text(part);
  const char* name = g_mime_part_get_filename(GMIME_PART(part));
  return name != nullptr ? fmt::format("[Attachment: {}]", name) : "";
}

std::string message_text(GMimeMessage* message) {
  if (message == nullptr) return "";
  std::string text;
  for (const char* header : {"From", "To", "Cc", "Date", "Subject"}) {
    const char* value = g_mime_object_get_header(GMIME_OBJECT(message), header);
    if (value != nullptr) text += fmt::format("{}: {}\n", header, trim(value));
  }
  return text + '\n' + part_text(g_mime_message_get_mime_part(message));
}

}  // namespace

std::string mail_text(std::string_view bytes) {
  g_mime_init();
  GMimeParser* parser =
      g_mime_parser_new_with_stream(g_mime_stream_mem_new_with_buffer(bytes.data(), bytes.size()));
  GMimeMessage* message = g_mime_parser_construct_message(parser, nullptr);
  if (message == nullptr) fail(Code::failed, "The file is damaged, or is no e-mail.");
  return message_text(message);
}

}  // namespace deskgate::platform::formats
