#include "termwise/mine.h"

#include "base/fail.h"

namespace termwise {

MineResult mine(const MineOptions& /*options*/) {
  fail<UsageError>("mining is not available in this version");
}

}  // namespace termwise
