#include "pipeline/glossary_sheet.h"

#include "mining/sheet.h"
#include "termwise/choices.h"

namespace termwise {

void write_glossary(const Path& path, std::span<const Term> terms, const std::string& from,
                    const std::string& to) {
  mining::Sheet sheet(path);
  sheet.add_row({from, to, "status", "pos", "case", "exact"});
  for (const Term& term : terms) {
    const char* case_sensitive = !term.case_sensitive ? "" : *term.case_sensitive ? "true" : "false";
    sheet.add_row({term.source, term.target,
                   term.status == Term::Status::kAllowed ? "" : choice_name(term.status), term.part_of_speech,
                   case_sensitive, term.exact ? "true" : ""});
  }
  sheet.commit();
}

}  // namespace termwise
