// Many programs include this and use only the runtime. The driver's functions need a GPU.
#pragma once

#define CUDA_VERSION CUDART_VERSION
