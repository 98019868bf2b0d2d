#include <windows.h>
// These need windows.h first.
#include <psapi.h>
#include <sddl.h>

#include <array>

#include "support/system.hpp"

namespace kgen {

const char* const nullDevice = "NUL";
const char* const cacheFolderVariable = "LOCALAPPDATA";
const char* const dataFolderVariable = "APPDATA";

double residentMebibytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return static_cast<double>(counters.WorkingSetSize) / (1 << 20);
}

bool isClosedToOthers(const std::filesystem::path& folder) {
  std::array<DWORD, 256> descriptor{};
  DWORD bytes = 0;
  char* text = nullptr;
  if (GetFileSecurityW(folder.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), sizeof descriptor, &bytes) == 0 ||
      ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor.data(), SDDL_REVISION_1,
                                                           DACL_SECURITY_INFORMATION, &text, nullptr) == 0)
    return false;
  const std::string rights = text;
  LocalFree(text);
  // Everyone, the users, and those who have logged in.
  return rights.contains("(A;") && !rights.contains(";WD)") && !rights.contains(";BU)") && !rights.contains(";AU)");
}

void letOthersWrite(const std::filesystem::path& folder) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ConvertStringSecurityDescriptorToSecurityDescriptorA("D:(A;OICI;FA;;;WD)", SDDL_REVISION_1, &descriptor, nullptr);
  SetFileSecurityW(folder.c_str(), DACL_SECURITY_INFORMATION, descriptor);
  LocalFree(descriptor);
}

// A DLL takes each function from the DLL that it names, so its table of imports must change.
void* divertOpencl(const char* name, void* replacement) {
  void* const real = reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(L"OpenCL.dll"), name));
  auto* const library = reinterpret_cast<char*>(GetModuleHandleW(L"clBLAS.dll"));
  const auto* const header =
      reinterpret_cast<IMAGE_NT_HEADERS*>(library + reinterpret_cast<IMAGE_DOS_HEADER*>(library)->e_lfanew);
  const DWORD imports = header->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(library + imports); from->Name != 0; ++from) {
    for (auto* function = reinterpret_cast<void**>(library + from->FirstThunk); *function != nullptr; ++function) {
      DWORD before = 0;
      if (*function == real && VirtualProtect(function, sizeof real, PAGE_READWRITE, &before) != 0)
        *function = replacement;
    }
  }
  return real;
}

}  // namespace kgen
