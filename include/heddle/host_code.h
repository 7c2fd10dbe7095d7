/* For tools that build whole CUDA programs, with host functions and <<<...>>> launches, to run on the CPU.
 * docs/host-code.md describes them. The rules of heddle.h hold here too. */
#ifndef HEDDLE_HOST_CODE_H
#define HEDDLE_HOST_CODE_H

#include <heddle/heddle.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Compiles the file `source` into the object file `object`, which is linked with libheddle-cudart and the C++ runtime.
 * The options' flags are those of clang++. JSON: the compiler's `log`, and the `files` that it read. */
HEDDLE_API heddle_status heddle_compile_host_code(const char* source, const char* object,
                                                  const heddle_compile_options* options, heddle_text** json);

/* Loads the kernels that such an object registers at its start, on the CPU. Kernels and variables go by their symbols.
 * Each parameter is a struct by value, pointers too, and each variable is an array of uint8. */
HEDDLE_API heddle_status heddle_module_load(const void* image, heddle_module** module);

#ifdef __cplusplus
}
#endif

#endif
