#include "compiler/prelude.hpp"

// The assembler finds the files in the build folder.
asm(R"(
    .pushsection .rodata
    .irp year, 14, 17, 20
        .balign 16
        heddle_prelude_\year: .incbin "prelude-\year\().pch"
        heddle_prelude_end_\year: .byte 0
    .endr
    .popsection
)");

// NOLINTBEGIN(modernize-avoid-c-arrays): only the assembler knows their sizes.
extern "C" [[gnu::visibility("hidden")]] const char heddle_prelude_14[], heddle_prelude_end_14[], heddle_prelude_17[],
    heddle_prelude_end_17[], heddle_prelude_20[], heddle_prelude_end_20[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace heddle::cpu::plugin {

std::string_view precompiled_prelude(std::string_view standard) {
    if (standard == "c++14") {
        return {heddle_prelude_14, heddle_prelude_end_14};
    }
    if (standard == "c++17") {
        return {heddle_prelude_17, heddle_prelude_end_17};
    }
    if (standard == "c++20") {
        return {heddle_prelude_20, heddle_prelude_end_20};
    }
    return {};
}

}  // namespace heddle::cpu::plugin
