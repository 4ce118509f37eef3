#include "termwise/version.h"

namespace termwise {

const char* version() { return TERMWISE_VERSION; }

}  // namespace termwise
