#include <windows.h>

#include <cstdio>
#include <cstdlib>

#include "harness/platform.hpp"

namespace kgen {
namespace {

std::wstring widened(const std::string& text) { return std::filesystem::path(std::u8string(text.begin(), text.end())); }

}  // namespace

void* loadLibrary(const std::filesystem::path& name) { return LoadLibraryW(name.c_str()); }

void* findSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::filesystem::path clblasFile() {
  std::wstring file(UNICODE_STRING_MAX_CHARS, L'\0');
  file.resize(GetModuleFileNameW(GetModuleHandleW(L"clBLAS.dll"), file.data(), static_cast<DWORD>(file.size())));
  return file;
}

void setVariable(const char* name, const std::optional<std::string>& value) {
  _wputenv_s(widened(name).c_str(), widened(value.value_or("")).c_str());
}

void prepareTerminal() {
  // The code page belongs to the console, which outlives us.
  static const UINT before = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(stdout);
    SetConsoleOutputCP(before);
  });
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  if (GetConsoleMode(errors, &mode) != 0) SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool errorsGoToTerminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

}  // namespace kgen
