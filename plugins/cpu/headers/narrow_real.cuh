// Rounding to and from the two 16-bit floating-point formats, in integer operations that any CPU can vectorise.
#pragma once
#pragma clang system_header

namespace __heddle {

// Rounds towards zero and sets the last bit if anything was lost, so that a second, coarser rounding is still correct.
template <class From>
__HEDDLE_ANYWHERE float odd_float(From x) {
    if constexpr (__is_same(From, float) || sizeof(From) <= 2) {
        return x;
    } else {
        const bool inexact = to_real<float, Rounding::rd>(x) != to_real<float, Rounding::ru>(x);
        return __uint_as_float(__float_as_uint(to_real<float, Rounding::rz>(x)) | inexact);
    }
}

// a * b + c for factors of 16 bits, rounded in the same way.
__HEDDLE_ANYWHERE float odd_multiply_add(float a, float b, float c) {
    const double product = double(a) * b;
    const double error = sum_error<double>(product, c);
    const double truncated = redirect<Rounding::rz>(product + c, error);
    return odd_float(__longlong_as_double(__double_as_longlong(truncated) | (error < 0 || error > 0)));
}

// Drops the low `count` bits, rounding to nearest and ties to even.
__HEDDLE_ANYWHERE unsigned drop_bits(unsigned bits, int count) {
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// IEEE 754 binary16: 5 bits of exponent and 10 of fraction.
struct Binary16 {
    static constexpr unsigned exponent_offset = (127 - 15) << 23;

    static __HEDDLE_ANYWHERE float widen(unsigned short bits) {
        const unsigned magnitude = bits & 0x7fff;
        const unsigned normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 : 1) * exponent_offset;
        const unsigned subnormal = __float_as_uint(int(magnitude) * 0x1p-24f);
        return __uint_as_float((bits & 0x8000u) << 16 | (magnitude < 0x400 ? subnormal : normal));
    }

    static __HEDDLE_ANYWHERE unsigned short nearest(float x) {
        const float size = fabsf(x);
        const unsigned normal = min(drop_bits(__float_as_uint(size) - exponent_offset, 13), 0x7c00u);
        // Floats next to one half are 2^-24 apart, as subnormal numbers are.
        const unsigned subnormal = __float_as_uint(size + 0.5f) - __float_as_uint(0.5f);
        return isnan(x) ? 0x7fff : (__float_as_uint(x) >> 16 & 0x8000) | (size < 0x1p-14f ? subnormal : normal);
    }
};

// bfloat16: the top half of a float.
struct Brain16 {
    static __HEDDLE_ANYWHERE float widen(unsigned short bits) { return __uint_as_float(unsigned(bits) << 16); }
    static __HEDDLE_ANYWHERE unsigned short nearest(float x) {
        return isnan(x) ? 0x7fff : drop_bits(__float_as_uint(x), 16);
    }
};

template <class Format, Rounding mode, class From>
__HEDDLE_ANYWHERE unsigned short narrow(From value) {
    const float x = odd_float(value);
    const unsigned short nearest = Format::nearest(x);
    return nearest + rounding_step<mode>(nearest >> 15, x - Format::widen(nearest));
}

}  // namespace __heddle
