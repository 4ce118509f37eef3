#include "documents/patch.h"

namespace termwise::documents {

std::string Patch::copy(Span span) const {
  std::string result;
  size_t at = span.begin;
  for (auto next = changes_.lower_bound({at, at}); next != changes_.end() && next->first.begin < span.end;
       ++next) {
    const auto& [changed, render] = *next;
    if (changed.begin < at || changed.end > span.end) continue;
    result.append(text({at, changed.begin})).append(render());
    at = changed.end;
  }
  return result.append(text({at, span.end}));
}

std::string_view Patch::indent_before(size_t at) const {
  const size_t end = at == 0 ? std::string_view::npos : text().find_last_not_of(" \t", at - 1);
  return end != std::string_view::npos && text()[end] == '\n' ? text({end, at}) : "";
}

}  // namespace termwise::documents
