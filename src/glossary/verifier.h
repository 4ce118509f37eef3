// Checking that a translation holds its terms and protected spans. It reads only the finished text, so it
// serves every engine, and people's translations too.
#pragma once

#include <optional>
#include <span>

#include "text/engine.h"

namespace termwise {

class Verifier {
 public:
  // Both must outlive it.
  Verifier(std::string_view translation, const Language& language);

  // Which of the constraint's targets stands at `place`, in an allowed form; nothing if none does.
  std::optional<size_t> target_at(Span place, const Constraint& constraint) const;

  // A place for each constraint, no two overlapping; an empty one where there is none.
  std::vector<Span> locate(std::span<const Constraint> constraints) const;

  bool is_boundary(size_t offset) const;

 private:
  bool stands_free(Span place, const Constraint& constraint) const;

  std::string_view text_;
  const Language& language_;
  std::vector<bool> token_edges_;
  std::u32string folded_;  // the character that starts at each byte
};

// Like Verifier::locate(), in the text that the translation's places leave free. Constraints with the same
// targets get their places in order.
std::vector<Span> locate_beside_places(const TargetSentence& target, std::span<const Constraint> constraints,
                                       const Language& language);

}  // namespace termwise
