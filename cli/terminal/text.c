#include "terminal/text.h"

#include "consequent/base.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Returns the size in bytes of the first character, or 0 if the text starts with none.
static size_t decode(const char* text, wchar_t* character)
{
  static locale_t utf8;
  utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  const locale_t before = uselocale(utf8);
  const size_t length = strnlen(text, 4);
  const size_t size = mbrtowc(character, text, length, &(mbstate_t){0});
  uselocale(before);
  // The C library also decodes Unicode's noncharacters and what lies past its end. Cairo does not.
  const wchar_t c = *character;
  const bool is_text = c < 0x10FFFF && (c & 0xFFFE) != 0xFFFE && (c < 0xFDD0 || c > 0xFDEF);
  return size <= length && is_text ? size : 0;
}

char* cq_valid_text(const char* text)
{
  static const char replacement[] = "\xEF\xBF\xBD";
  cq_bytes valid = {0};
  while (*text) {
    wchar_t character = 0;
    const size_t size = decode(text, &character);
    cq_put(&valid, size ? text : replacement, size ? size : strlen(replacement));
    text += CQ_MAX(size, 1);
  }
  cq_put(&valid, "", 1);
  if (valid.failed) {
    free(valid.data);
    return NULL;
  }
  return (char*)valid.data;
}

void cq_print_text(FILE* stream, const char* text)
{
  while (*text) {
    wchar_t c = 0;
    const size_t size = decode(text, &c);
    if (size && c >= ' ' && (c < 0x7F || c >= 0xA0)) {
      fwrite(text, 1, size, stream);
      text += size;
    } else if (strchr("\t\n\r", *text)) {
      fputs(c == '\t' ? "\\t" : c == '\n' ? "\\n" : "\\r", stream);
      ++text;
    } else {
      fprintf(stream, "\\x%02x", (unsigned char)*text++);
    }
  }
}

void cq_print_path_cell(const char* path)
{
  fputs(strspn(path, "=+-@\"") ? "./" : "", stdout);
  cq_print_text(stdout, path);
}
