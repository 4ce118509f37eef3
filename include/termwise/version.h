// The version of the library that a program runs with.
#pragma once

namespace termwise {

// Such as "0.1.0".
const char* version();

}  // namespace termwise
