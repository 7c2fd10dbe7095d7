// Frees the library while its threads live, as a host of plug-ins may, and then uses it again.
#include <heddle/heddle.h>
#include <windows.h>

#include <cstdio>

namespace {

float ones[1 << 22];

double dot_once() {
    HMODULE library = LoadLibraryW(L"heddle.dll");
    auto* dot = reinterpret_cast<decltype(&heddle_dot)>(reinterpret_cast<void*>(GetProcAddress(library, "heddle_dot")));
    const heddle_array array{.host = ones, .count = sizeof ones / sizeof(float), .type = HEDDLE_TYPE_FLOAT32};
    double result = 0;
    dot(nullptr, &array, &array, &result, nullptr);
    FreeLibrary(library);
    return result;
}

}  // namespace

int main() {
    for (float& one : ones) {
        one = 1;
    }
    const double first = dot_once();
    const bool stays = GetModuleHandleW(L"heddle.dll") != nullptr;
    std::printf("%.0f %s %.0f\n", first, stays ? "stays" : "goes", dot_once());
}
