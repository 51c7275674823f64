// The eleven tools. A check throws what would make the tool fail on that file, and writes nothing.
#pragma once

#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {

void check_image(const Work& work, const Input& input);
void compress_image(const Work& work, const Input& input);
void resize_image(const Work& work, const Input& input);
void convert_image(const Work& work, const Input& input);
void strip_image(const Work& work, const Input& input);

void check_pdf(const Work& work, const Input& input);
void check_ocr_language(const Work& work);
void compress_pdf(const Work& work, const Input& input);
void strip_pdf(const Work& work, const Input& input);
void split_pdf(const Work& work, const Input& input);
void ocr_pdf(const Work& work, const Input& input);
void merge_pdfs(const Work& work);
void images_to_pdf(const Work& work);

void check_archive(const Work& work, const Input& input);
void unzip(const Work& work, const Input& input);
void zip(const Work& work);

}  // namespace deskgate::platform::filetools
