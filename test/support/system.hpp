#pragma once

#include <filesystem>

// What the tests need from the operating system, beyond what the tool does.
namespace kgen {

/// A path in which no folder can be made.
extern const char* const nullDevice;
/// The variables that name the user's folders.
extern const char* const cacheFolderVariable;
extern const char* const dataFolderVariable;

/// The memory that the process has in use.
double residentMebibytes();

bool isClosedToOthers(const std::filesystem::path& folder);
void letOthersWrite(const std::filesystem::path& folder);

/// Makes our library call the program's own function of this name. Returns the OpenCL loader's.
void* divertOpencl(const char* name, void* replacement);

}  // namespace kgen
