#include "grammar.hpp"

#include <iterator>
#include <sstream>

namespace heddle::testing {

// No $place passes 2^14 and no $small or `p` passes 33, so three levels of $index cannot overflow, and an $offset stays
// within the input on both sides of `middle`.
Grammar::Grammar(Dice& dice) : dice_(dice) {
    rules_["type"] = {{"$(i8 u8 i16 u16 i32 u32 i32 u32 i64 u64)"}};
    rules_["small"] = {{"$(1 2 3 4 5 7 8 12 16 17 31 32 33)"}};
    rules_["power"] = {{"$(2 4 8 16 32 64 128)"}};
    rules_["compare"] = {{"$(< <= > >= == != < >)"}};
    rules_["variable"] = {{"$(v0 v1 v2 v3)"}};

    rules_["place"] = {{"i32(threadIdx.x)", "i32(threadIdx.$(x y z))", "tid", "gid", "i32(lane)",
                        "i32(blockIdx.x * blockDim.x + threadIdx.x)", "i32(blockIdx.y * blockDim.y + threadIdx.y)"}};
    rules_["offset"] = {{"$place", "$place + $small", "$place - p", "-$place", "n - $place", "$place * $(2 3)",
                         "$place + $place", "$place / $small", "$place % $power", "$place + i32($uniform % 64)"}};
    rules_["index"] = {{"$place", "$place", "($place - $small)", "($place - p)", "$quotient"},
                       {"($index $(+ -) $index)", "($index $(+ - * / % &) $small)", "($index $(+ - * / % &) p)",
                        "($index $(* / %) $power)", "($index >> $(1 2 4 5 6))", "($index >> p % 8)",
                        "($index & ($power - 1))", "($index & -$power)", "($index $(| ^) $small)", "(n - $index)",
                        "$(min max)($index, $small)", "i32($unsigned % 1024)", "$(i8 u8)($index)"}};
    rules_["wrapping"] = {{"(near_wrap + $place)", "(threadIdx.x - $small)", "(u32(p) - $place)",
                           "(near_wrap + threadIdx.x * $(2 3 4))", "(0xfffffff0u + $place)"}};
    rules_["sign_wrapping"] = {{"i32($wrapping + 0x80000000u)"}};
    rules_["unsigned"] = {{"threadIdx.x", "threadIdx.$(x y z)", "u32($place)", "$wrapping"},
                          {"u32($index)", "($unsigned $(+ - *) $unsigned)", "($unsigned $(+ - *) $uniform)",
                           "($unsigned $(+ - * / % & | ^) $small)", "($unsigned $(* / % &) p)",
                           "($unsigned $(/ %) $power)", "($unsigned $(/ %) blockDim.x)", "($unsigned & ($power - 1))",
                           "($unsigned $(<< >> >>) $(1 2 5 6 27 31))", "($unsigned >> p % 8)", "~$unsigned"}};

    rules_["uniform"] = {
        {"u32($small)", "u32($(p n))", "$(u0 u1)", "blockIdx.$(x x y z)", "$(blockDim gridDim).$(x y)"},
        {"($uniform $(+ - * ^ &) $uniform)", "($uniform $(/ % >>) $(1 3 4))", "in[$uniform % 4096]",
         "($uniform_test ? $uniform : $uniform)"}};
    rules_["uniform_test"] = {{"($uniform % $(2 3 4) $(== !=) 0)", "($uniform $(< >=) $uniform)"},
                              {"($uniform_test $(&& ||) $uniform_test)"}};
    rules_["warp_test"] = {{"(tid / 32 % $(2 3) == $(0 1))", "((tid >> 5) $compare 1)", "(tid < $(32 64 96))",
                            "((in[tid / 32] + $uniform) % 2 == 0)"}};
    rules_["test"] = {
        {"($index $compare $(p n 0 5 16 32 40))", "($unsigned $compare u32($(p n 7 16 32 64)))",
         "($index % $(2 3 4) $(== !=) 0)", "(($variable & $(1 2 6)) != 0)", "(gid < n)", "(lane == 0)",
         "(in[gid] % $(2 3 16) $(== !=) 0)", "$uniform_test", "$warp_test"},
        {"($int $compare $int)", "($index $compare $index)", "($unsigned $compare $unsigned)", "($real $compare $real)",
         "($test $(&& ||) $test)", "($test $(&& ||) $test)", "!$test", "($test $(& | !=) $test)",
         "($(u64 i64)($wrapping) $(< >) $(20 4294967290))", "($sign_wrapping $(< >) $(0 p))"}};

    rules_["load"] = {
        {"in[$place]", "middle[$offset]", "((const $type*)middle)[$offset]", "in[$uniform % 4096]",
         "middle[$(i8 u8 i16 u16)($wrapping + $(0 128 32768))]", "((const uint2*)middle)[$offset].$(x y)"},
        {"((const $type*)in)[u32($int) % 4096]", "middle[$index % 4096]", "in[$unsigned & 4095]",
         "in[in[$place] % 4096]"}};
    // Rounding differs on the two sides of zero, also where a whole warp lies between two multiples.
    rules_["quotient"] = {{"(($place - $(32 64 128 p)) $(/ %) $(32 64 128))", "(($place - $(32 64 128)) >> $(5 6))"}};
    rules_["int"] = {{"$variable", "$variable", "$variable", "$load", "$index", "$unsigned", "$uniform",
                      "$(0 1 -1 255 -32768 0x7fffffff 0x80000000u 0x123456789abcdefLL)"},
                     {"$type(u32($int) $(+ - * & | ^) u32($int))",
                      "$type(u32($int) $(+ - *) u32($int))",
                      "$type(u64($int) $(+ - * & | ^) u64($int))",
                      "(u32($int) << ($int & 31))",
                      "(u64($int) << ($int & 63))",
                      "($type($int) >> ($int & 31))",
                      "($(i64 u64)($int) >> ($int & 63))",
                      "($type($int) $(/ %) $small)",
                      "($type($int) $(/ %) divisor($type($int)))",
                      "($int $(/ %) divisor($index % 3))",
                      "($int $(/ %) divisor(zero))",
                      "($test ? $int : $int)",
                      "i32($test)",
                      "$(min max)(i32($int), i32($int))",
                      "$(min max)(u64($int), u64($int))",
                      "$(__popc __clz __ffs __brev)(u32($int))",
                      "$(__popcll __clzll)(u64($int))",
                      "__umulhi(u32($int), u32($int))",
                      "$(i32 i64)(tame($real))",
                      "$(u64 i64)($wrapping)",
                      "i64($sign_wrapping)",
                      "(u64($unsigned) * $small + $index)",
                      "$load",
                      "first_above(in + $place, u32($int) % 5, u32($int))",
                      "common_factor(u8($int), u8($int))"}};
    rules_["real"] = {{"$(f0 f0 d0)", "$(0.5f -3.0f 0.1f 0.25)", "float($index)", "float(i16($load))"},
                      {"($real $(+ - * /) $real)", "($real $(+ - *) $real)", "$(float double)($int)", "float($real)",
                       "fmaf(float($real), float($real), float($real))", "$(fabsf floorf sqrtf)(float($real))",
                       "(-($real))", "($test ? $real : $real)"}};
}

std::string Grammar::expand(std::string_view pattern, int depth) {
    std::string text;
    for (auto sign = pattern.find('$'); sign != std::string_view::npos; sign = pattern.find('$')) {
        text += pattern.substr(0, sign);
        pattern.remove_prefix(sign + 1);
        if (pattern.starts_with('(')) {
            const std::size_t close = pattern.find(')');
            std::istringstream words{std::string(pattern.substr(1, close - 1))};
            text += dice_.pick(std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
            pattern.remove_prefix(close + 1);
        } else {
            const std::string name(pattern.substr(0, pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz_")));
            const Rule& rule = rules_.at(name);
            const bool goes_deeper = depth > 0 && !rule.branches.empty() && dice_.chance(55);
            text += goes_deeper ? expand(dice_.pick(rule.branches), depth - 1) : expand(dice_.pick(rule.leaves), depth);
            pattern.remove_prefix(name.size());
        }
    }
    return text += pattern;
}

}  // namespace heddle::testing
