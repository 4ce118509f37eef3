// The module's entry, and its exceptions.
#include "glossaries.h"
#include "termwise/version.h"

namespace termwise::python {
namespace {

void raise(const char* type, const Error& error, int code = 0) {
  const std::string text = error.what();
  const nb::object raised =
      nb::module_::import_("termwise._errors")
          .attr(type)(nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")));
  if (code != 0) raised.attr("errno") = code;
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate_exception(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    raise(error.code == ENOENT ? "MissingFileError" : "FileError", error, error.code);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace
}  // namespace termwise::python

NB_MODULE(_core, module) {
  // A daemon thread may still hold objects when the interpreter ends.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(termwise::python::translate_exception);
  module.attr("version") = termwise::version();
  termwise::python::bind_glossaries(module);
  termwise::python::bind_translating(module);
  termwise::python::bind_corpora(module);
}
