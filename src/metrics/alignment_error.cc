#include "metrics/alignment_error.h"

#include <map>

#include "base/fail.h"
#include "base/strings.h"

namespace termwise {
namespace {

// Each link, and whether it is sure.
std::map<std::pair<int, int>, bool> parse_links(std::string_view line, int base) {
  std::map<std::pair<int, int>, bool> links;
  for (const std::string_view link : split_words(line)) {
    const size_t mark = link.find_first_of("-p?");
    const int source = parse_number<int>(link.substr(0, mark)).value_or(-1);
    const int target = parse_number<int>(link.substr(mark + 1)).value_or(-1);
    if (mark == std::string_view::npos || source < base || target < base) {
      fail("\"{}\" is not a link such as 1-2, with words counted from {}", link, base);
    }
    links[{source - base, target - base}] |= link[mark] == '-';
  }
  return links;
}

double percent(double part, double whole) { return whole == 0 ? 100 : 100 * part / whole; }

}  // namespace

void AlignmentError::add(std::string_view hypothesis, std::string_view gold) {
  const auto proposed = parse_links(hypothesis, 0);
  proposed_ += static_cast<double>(proposed.size());
  for (const auto& [link, sure] : parse_links(gold, gold_base_)) {
    const double found = proposed.contains(link) ? 1 : 0;
    found_possible_ += found;
    found_sure_ += sure ? found : 0;
    sure_ += sure ? 1 : 0;
  }
}

double AlignmentError::precision() const { return percent(found_possible_, proposed_); }
double AlignmentError::recall() const { return percent(found_sure_, sure_); }
double AlignmentError::rate() const {
  return 100 - percent(found_sure_ + found_possible_, proposed_ + sure_);
}

}  // namespace termwise
