// Term success, by phrase and by sentence: a sentence succeeds when all its terms do.
#pragma once

#include <cstddef>

namespace termwise {

struct TermSuccess {
  size_t terms = 0;
  size_t terms_found = 0;
  size_t sentences = 0;  // with at least one term
  size_t sentences_complete = 0;

  void add_sentence(size_t demanded, size_t found) {
    if (demanded == 0) return;
    terms += demanded;
    terms_found += found;
    ++sentences;
    sentences_complete += found == demanded ? 1 : 0;
  }
  double by_phrase() const { return percent(terms_found, terms); }
  double by_sentence() const { return percent(sentences_complete, sentences); }

 private:
  static double percent(size_t part, size_t whole) {
    return whole == 0 ? 100 : 100 * static_cast<double>(part) / static_cast<double>(whole);
  }
};

}  // namespace termwise
