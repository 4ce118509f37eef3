#include "base/installation.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>

#include "base/fail.h"

namespace termwise {
namespace {

Path find_prefix() {
  Dl_info info;
  link_map* object = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&find_prefix), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The program itself has no name there.
  const Path code = std::filesystem::canonical(*object->l_name == '\0' ? "/proc/self/exe" : object->l_name);
  return code.parent_path().parent_path();
}

}  // namespace

Path installed_path(const Path& relative) {
  static const Path prefix = find_prefix();
  return prefix / relative;
}

Path installed_data(const Path& name) {
  // A program that was copied out of the build folder still reads what is there.
  const Path own = installed_path("share/termwise");
  const Path path = (std::filesystem::exists(own) ? own : Path(TERMWISE_BUILT_DATA)) / name;
  if (!std::filesystem::exists(path))
    fail("{}: this part of Termwise is missing; build or install it again", (own / name).string());
  return path;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace termwise
