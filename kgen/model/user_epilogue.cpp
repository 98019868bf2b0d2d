#include "model/user_epilogue.hpp"

#include <set>
#include <stdexcept>

namespace kgen {
namespace {

bool consistsOf(const std::string& text, const std::string& besidesWords) {
  const std::string allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" + besidesWords;
  return !text.empty() && text.find_first_not_of(allowed) == std::string::npos;
}

}  // namespace

void UserEpilogue::validate() const {
  int depth = 0;
  for (const char letter : expression) {
    if (depth >= 0) depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
  }
  const auto holds = [&](const char* text) { return expression.contains(text); };
  // Comments, and the digraphs and trigraphs for braces and "#", are made of operators.
  if (!consistsOf(expression, " \t\r\n()[].,+-*/%<>=!&|^~?:") || depth != 0 || holds("//") || holds("/*") ||
      holds("<%") || holds("%>") || holds("%:") || holds("??")) {
    throw std::invalid_argument("the epilogue must be one expression, with no statement, string or comment");
  }
  std::set<std::string> names{"value", "row", "col"};
  for (const auto& [type, name] : parameters) {
    if (!consistsOf(type, " *") || !consistsOf(name, "") || !names.insert(name).second)
      throw std::invalid_argument("the epilogue's parameter '" + name + "' needs a plain type and a name of its own");
  }
}

}  // namespace kgen
