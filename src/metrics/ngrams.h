// What the n-gram metrics share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/hash.h"
#include "text/unicode.h"

namespace termwise {

using Lines = std::vector<std::string>;

struct CorpusScore {
  double score;
  std::string signature;  // in sacreBLEU's form
};

// The sacreBLEU release whose results the tests compare with.
constexpr std::string_view kSacreBleuVersion = "2.6.0";

// What Python's str.split() divides at.
inline bool is_python_space(char32_t c) { return is_space(c) || (c >= 0x1C && c <= 0x1F); }

// Calls visit(hash, length) for each n-gram of up to `order` items.
template <class Visit>
void for_each_ngram(std::span<const uint32_t> items, size_t order, const Visit& visit) {
  for (size_t begin = 0; begin < items.size(); ++begin) {
    uint64_t hash = 0;
    for (size_t n = 1; n <= order && begin + n <= items.size(); ++n) {
      hash = extend_hash(hash, items[begin + n - 1]);
      visit(hash, n);
    }
  }
}

}  // namespace termwise
