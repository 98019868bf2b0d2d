#pragma once

#include <filesystem>
#include <optional>
#include <string>

// What the tool needs from the operating system, beyond what the library does.
namespace kgen {

/// Each is null if there is none.
void* loadLibrary(const std::filesystem::path& name);
void* findSymbol(void* library, const char* name);

/// The file of our clBLAS that this process has loaded.
std::filesystem::path clblasFile();

/// With no value, it removes the variable.
void setVariable(const char* name, const std::optional<std::string>& value);

/// Makes the terminal, if there is one, take UTF-8 and escape sequences.
void prepareTerminal();
bool errorsGoToTerminal();

}  // namespace kgen
