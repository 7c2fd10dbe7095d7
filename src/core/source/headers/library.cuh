// <stdio.h>, <stdlib.h> and <string.h>. The compiler has built in those of their functions that a kernel can call.
#pragma once

#include <heddle/c/stddef.h>

namespace std {
using ::abs;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std
