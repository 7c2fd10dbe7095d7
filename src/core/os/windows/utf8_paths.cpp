// GCC 12's std::filesystem::path gives its text as UTF-8, but reads a narrow string as Latin-1. It does that through
// std::codecvt<wchar_t, char>::do_in, which the linker replaces with this, so no conversion anywhere can be missed.
// The C++ runtime is linked in, so no other code in the process is affected.
#include <windows.h>

#include <locale>

namespace heddle::core {

std::codecvt_base::result widen(const void* facet, std::mbstate_t& state, const char* first, const char* last,
                                const char*& next, wchar_t* wide_first, wchar_t* wide_last,
                                wchar_t*& wide_next) asm("__wrap_" HEDDLE_WIDEN_SYMBOL);

std::codecvt_base::result widen(const void* /*facet*/, std::mbstate_t& /*state*/, const char* first, const char* last,
                                const char*& next, wchar_t* wide_first, wchar_t* wide_last, wchar_t*& wide_next) {
    const int length = MultiByteToWideChar(CP_UTF8, 0, first, static_cast<int>(last - first), wide_first,
                                           static_cast<int>(wide_last - wide_first));
    next = length == 0 ? first : last;
    wide_next = wide_first + length;
    return next == last ? std::codecvt_base::ok : std::codecvt_base::error;
}

}  // namespace heddle::core
