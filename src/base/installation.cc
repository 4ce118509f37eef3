#include "base/installation.h"

#include <dlfcn.h>
#include <link.h>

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
  const Path path = installed_path("share/termwise" / name);
  if (!std::filesystem::exists(path))
    fail(
        "{}: this part of Termwise is missing; link to the program instead of copying it, or install it "
        "again",
        path.string());
  return path;
}

}  // namespace termwise
