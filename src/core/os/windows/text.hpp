#pragma once

#include <windows.h>

#include <string>
#include <string_view>

namespace heddle::core {

inline std::string to_code_page(UINT page, std::wstring_view wide) {
    std::string text(4 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(page, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

inline std::string to_utf8(std::wstring_view wide) {
    return to_code_page(CP_UTF8, wide);
}

/// `fill(buffer, size)` gives the length, which is `size` or more if it does not fit, and 0 on failure.
template <class Fill>
std::wstring wide_text(const Fill& fill) {
    for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
        if (const DWORD length = fill(text.data(), static_cast<DWORD>(text.size())); length < text.size()) {
            return text.substr(0, length);
        }
    }
}

inline std::wstring file_of(HMODULE module) {
    return wide_text([&](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(module, buffer, size); });
}

}  // namespace heddle::core
