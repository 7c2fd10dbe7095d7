// GCC's header names a deallocator in an attribute, which Clang refuses.
#pragma once
#pragma clang system_header

#define __malloc__(deallocator) __malloc__
#include_next <omp.h>
#undef __malloc__
