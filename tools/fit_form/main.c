#include "tools/fit_form/fit.h"

int main(void)
{
  sheet_book pop = sheet_book_read("pop");
  fit_sections(&pop);
  fit_sequels(&pop);
  sheet_book_free(&pop);
  return 0;
}
