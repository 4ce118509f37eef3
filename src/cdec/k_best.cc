#include "cdec/k_best.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::cdec {

std::string format_hypothesis(size_t id, const Hypothesis& hypothesis) {
  return fmt::format("{} ||| {} |||{} ||| {:.4f}\n", id, hypothesis.text,
                     format_features(hypothesis.features), hypothesis.score);
}

void read_k_best(const Path& path, const std::function<void(size_t, std::vector<Hypothesis>&)>& visit) {
  std::vector<Hypothesis> list;
  size_t last = 0;
  for (LineReader file(path); const auto line = file.next();) {
    const std::vector<std::string_view> fields = split_fields(*line);
    if (fields.size() == 1 && fields[0].empty()) continue;
    const std::optional<size_t> id = parse_number<size_t>(fields[0]);
    const std::optional<double> score = parse_finite(fields.back());
    if (fields.size() < 4 || !id || !score)
      fail("{}: expected \"id ||| words ||| features ||| score\"", file.place());
    if (*id < last)
      fail("{}: list {} comes after list {}; sort the lines by their first number", file.place(), *id, last);
    if (*id > last && !list.empty()) {
      visit(last, list);
      list.clear();
    }
    last = *id;
    // The words themselves may hold the separator.
    const std::span<const std::string_view> words = std::span(fields).subspan(1, fields.size() - 3);
    list.push_back({fmt::format("{}", fmt::join(words, " ||| ")),
                    parse_features(fields[fields.size() - 2], file), *score});
  }
  if (!list.empty()) visit(last, list);
}

}  // namespace termwise::cdec
