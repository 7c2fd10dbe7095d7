// The prelude has threadIdx and its kin.
#pragma once
