#include "server/common_parameters.h"

#include "glossary/term_files.h"
#include "text/unicode.h"

namespace termwise::server {

TextOptions take_text_options(Parameters& parameters) {
  return {.markup = parameters.choice<Markup>("tag_handling").value_or(Markup::kNone),
          .splitting = parameters.choice<Splitting>("split_sentences"),
          .ignored_tags = parameters.names("ignore_tags"),
          .splitting_tags = parameters.names("splitting_tags"),
          .non_splitting_tags = parameters.names("non_splitting_tags"),
          .finds_structure = parameters.flag("outline_detection").value_or(true)};
}

std::vector<Term> take_terms(Parameters& parameters, const std::string& name) {
  std::vector<Term> terms;
  for (Parameters& fields : parameters.objects(name)) {
    terms.push_back({std::string(trim(fields.text("source"))), std::string(trim(fields.text("target"))),
                     fields.text("part_of_speech"), fields.flag("case_sensitive"),
                     fields.flag("exact").value_or(false),
                     fields.choice<Term::Status>("status").value_or(Term::Status::kAllowed)});
    fields.refuse_others();
    check_term(terms.back(), fmt::format("term {} of {}", terms.size(), name));
  }
  return terms;
}

void check_term(const Term& term, const std::string& place) {
  if (term.target.empty() || (term.source.empty() && term.status != Term::Status::kForbidden))
    fail("{} needs both a source and a target", place);
  for (const std::string* field : {&term.source, &term.target, &term.part_of_speech}) {
    if (count_chars(*field) > kLongestTerm)
      fail("{} is longer than the limit of {} characters", place, kLongestTerm);
    if (any_char(*field, [](char32_t c) { return c < U' ' || c == 0x85 || c == 0x2028 || c == 0x2029; }))
      fail("{} has a tab, a line break or another control character in it", place);
  }
}

}  // namespace termwise::server
