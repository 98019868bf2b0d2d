#include <windows.h>
// These need windows.h first.
#include <aclapi.h>
#include <process.h>
#include <sddl.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "runtime/system.hpp"

namespace kgen::system {
namespace {

namespace fs = std::filesystem;

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

// The library's state outlives FreeLibrary, since releasing it then could race with the driver's threads.
[[maybe_unused]] const bool staysLoaded = [] {
  static const wchar_t inThisModule = 0;
  HMODULE module = nullptr;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &inThisModule,
                            &module) != 0;
}();

/// The narrow functions would lose every letter that the system's code page lacks.
std::wstring wideEnvironment(const char* name) {
  const std::wstring wideName(name, name + std::strlen(name));
  std::wstring value(GetEnvironmentVariableW(wideName.c_str(), nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(wideName.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return value;
}

/// The account that the process runs as.
class User {
 public:
  User() {
    HANDLE token = nullptr;
    DWORD bytes = 0;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return;
    GetTokenInformation(token, TokenUser, &answer_, sizeof answer_, &bytes);
    CloseHandle(token);
  }
  User(const User&) = delete;
  User& operator=(const User&) = delete;
  ~User() = default;

  /// Null if the system does not say.
  [[nodiscard]] PSID id() const { return answer_.user.User.Sid; }

  [[nodiscard]] bool trusts(PSID account) const {
    // The last two stand for an owner.
    return EqualSid(account, id()) != 0 || IsWellKnownSid(account, WinLocalSystemSid) != 0 ||
           IsWellKnownSid(account, WinBuiltinAdministratorsSid) != 0 ||
           IsWellKnownSid(account, WinCreatorOwnerSid) != 0 || IsWellKnownSid(account, WinCreatorOwnerRightsSid) != 0;
  }

 private:
  struct {
    TOKEN_USER user;
    BYTE id[SECURITY_MAX_SID_SIZE];
  } answer_{};
};

void createFolderFor(const User& user, const fs::path& folder) {
  wchar_t* id = nullptr;
  if (ConvertSidToStringSidW(user.id(), &id) == 0) return;
  const LocalMemory idOwner(id, LocalFree);
  // It inherits nothing. The user, the system and the administrators have all rights to it and to its files.
  const std::wstring rights = L"D:P(A;OICI;FA;;;" + std::wstring(id) + L")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)";
  SECURITY_ATTRIBUTES attributes{sizeof attributes, nullptr, FALSE};
  if (ConvertStringSecurityDescriptorToSecurityDescriptorW(rights.c_str(), SDDL_REVISION_1,
                                                           &attributes.lpSecurityDescriptor, nullptr) == 0)
    return;
  const LocalMemory descriptorOwner(attributes.lpSecurityDescriptor, LocalFree);
  CreateDirectoryW(folder.c_str(), &attributes);
}

bool isWrittenOnlyBy(const User& user, const fs::path& folder) {
  PSID owner = nullptr;
  ACL* rights = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                            &owner, nullptr, &rights, nullptr, &descriptor) != ERROR_SUCCESS)
    return false;
  const LocalMemory descriptorOwner(descriptor, LocalFree);
  // With no list, as on FAT, everyone has every right.
  if (owner == nullptr || rights == nullptr || !user.trusts(owner)) return false;
  constexpr ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC |
                                  WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  for (DWORD index = 0; index < rights->AceCount; ++index) {
    void* entry = nullptr;
    if (GetAce(rights, index, &entry) == 0) return false;
    auto* const grant = static_cast<ACCESS_ALLOWED_ACE*>(entry);
    const bool allows =
        grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE || grant->Header.AceType == ACCESS_ALLOWED_CALLBACK_ACE_TYPE;
    if (allows && (grant->Mask & writing) != 0 && !user.trusts(&grant->SidStart)) return false;
  }
  return true;
}

}  // namespace

std::string environment(const char* name) {
  const std::wstring value = wideEnvironment(name);
  const auto convert = [&](char* text, std::size_t bytes) {
    return WideCharToMultiByte(CP_UTF8, 0, value.data(), static_cast<int>(value.size()), text, static_cast<int>(bytes),
                               nullptr, nullptr);
  };
  std::string text(convert(nullptr, 0), '\0');
  convert(text.data(), text.size());
  return text;
}

fs::path pathInEnvironment(const char* name) { return wideEnvironment(name); }

fs::path userCacheFolder() { return pathInEnvironment("LOCALAPPDATA"); }
fs::path userDataFolder() { return pathInEnvironment("APPDATA"); }

// The program's header has that size, for all its threads.
std::size_t threadStackBytes() {
  const auto* const program = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
  const LONG offset = reinterpret_cast<const IMAGE_DOS_HEADER*>(program)->e_lfanew;
  return reinterpret_cast<const IMAGE_NT_HEADERS*>(program + offset)->OptionalHeader.SizeOfStackReserve;
}

void onThread(std::size_t stackBytes, std::function<void()> body) {
  const auto start = [](void* task) -> unsigned {
    (*static_cast<std::function<void()>*>(task))();
    return 0;
  };
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const thread = reinterpret_cast<HANDLE>(_beginthreadex(nullptr, static_cast<unsigned>(stackBytes), start, &body,
                                                               STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (thread == nullptr) throw std::system_error(errno, std::generic_category(), "a thread cannot be started");
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

// Our AMX kernels are written for Linux's PoCL.
bool requestTileRegisters() { return false; }

// A folder cannot be locked, so a file in it is.
FolderLock::FolderLock(const fs::path& folder)
    : handle_(CreateFileW((folder / ".lock").c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                          OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr)) {
  OVERLAPPED fromTheStart{};
  LockFileEx(handle_, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &fromTheStart);
}

FolderLock::~FolderLock() {
  UnlockFile(handle_, 0, 0, 1, 0);
  CloseHandle(handle_);
}

bool ensurePrivateFolder(const fs::path& folder) {
  const User user;
  if (user.id() == nullptr) return false;
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  createFolderFor(user, folder);
  return fs::is_directory(folder, ignored) && isWrittenOnlyBy(user, folder);
}

bool writeAtomically(const fs::path& file, std::string_view contents, bool lasting) {
  // No other running thread has this number.
  const fs::path temporary = file.native() + L'.' + std::to_wstring(GetCurrentThreadId());
  HANDLE handle =
      CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return false;
  DWORD bytes = 0;
  const bool written = WriteFile(handle, contents.data(), static_cast<DWORD>(contents.size()), &bytes, nullptr) != 0 &&
                       bytes == contents.size() && (!lasting || FlushFileBuffers(handle) != 0);
  if (CloseHandle(handle) != 0 && written &&
      MoveFileExW(temporary.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING) != 0)
    return true;
  DeleteFileW(temporary.c_str());
  return false;
}

}  // namespace kgen::system
