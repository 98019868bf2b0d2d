#include "model/text.hpp"

namespace kgen {
namespace {

std::string withAlphabet(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
  }
  return result;
}

}  // namespace

std::string formattedFrom(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

std::string lowerCase(std::string_view text) { return withAlphabet(text, 'A', 'a'); }
std::string upperCase(std::string_view text) { return withAlphabet(text, 'a', 'A'); }

}  // namespace kgen
