// Has the compiler describe types. Each answer is an instance of `fact`, so it can be read from a list of symbols.
// probe.cpp asks the questions and decodes the answers.
// The CPU's compiler has this precompiled, and so skips it.
#ifndef __HEDDLE_PROBE__
#define __HEDDLE_PROBE__

namespace heddle_probe {

typedef unsigned long long Number;

template <Number question, Number index, Number kind, Number size, Number flags, class T>
__device__ char fact;

enum : Number { end_kind, void_kind, bool_kind, signed_kind, unsigned_kind, real_kind, struct_kind };
enum : Number { pointer_flag = 1, const_flag = 2 };

template <Number kind_value, Number size_value, Number flags_value = 0>
struct Description {
    // NVRTC would emit a variable for each static member.
    enum : Number { kind = kind_value, size = size_value, flags = flags_value };
};

template <class Inner, Number flag>
struct Flagged : Description<Inner::kind, Inner::size, Number(Inner::flags) | flag> {};

template <class T, class = void>
struct Opaque : Description<struct_kind, 0> {};
template <class T>
struct Opaque<T, decltype(void(sizeof(T)))> : Description<struct_kind, sizeof(T)> {};

template <class T>
struct Integer : Description<(T(-1) < T(1) ? signed_kind : unsigned_kind), sizeof(T)> {};

template <class T, bool is_enum = __is_enum(T)>
struct Unqualified : Opaque<T> {};
template <class T>
struct Unqualified<T, true> : Unqualified<__underlying_type(T)> {};
template <class T>
struct Unqualified<T*, false> : Description<unsigned_kind, sizeof(T*)> {};

#define HEDDLE_DESCRIBE(type, ...) \
    template <>                    \
    struct Unqualified<type> : __VA_ARGS__ {}
HEDDLE_DESCRIBE(void, Description<void_kind, 0>);
HEDDLE_DESCRIBE(bool, Description<bool_kind, 1>);
HEDDLE_DESCRIBE(float, Description<real_kind, 4>);
HEDDLE_DESCRIBE(double, Description<real_kind, 8>);
#define HEDDLE_DESCRIBE_INTEGER(type) HEDDLE_DESCRIBE(type, Integer<type>)
HEDDLE_DESCRIBE_INTEGER(char);
HEDDLE_DESCRIBE_INTEGER(signed char);
HEDDLE_DESCRIBE_INTEGER(unsigned char);
HEDDLE_DESCRIBE_INTEGER(short);
HEDDLE_DESCRIBE_INTEGER(unsigned short);
HEDDLE_DESCRIBE_INTEGER(int);
HEDDLE_DESCRIBE_INTEGER(unsigned int);
HEDDLE_DESCRIBE_INTEGER(long);
HEDDLE_DESCRIBE_INTEGER(unsigned long);
HEDDLE_DESCRIBE_INTEGER(long long);
HEDDLE_DESCRIBE_INTEGER(unsigned long long);
HEDDLE_DESCRIBE_INTEGER(wchar_t);
HEDDLE_DESCRIBE_INTEGER(char16_t);
HEDDLE_DESCRIBE_INTEGER(char32_t);
#undef HEDDLE_DESCRIBE_INTEGER
#undef HEDDLE_DESCRIBE

template <class T>
struct Qualified : Unqualified<T> {};
template <class T>
struct Qualified<const T> : Flagged<Unqualified<T>, const_flag> {};
template <class T>
struct Qualified<volatile T> : Unqualified<T> {};
template <class T>
struct Qualified<const volatile T> : Qualified<const T> {};

// An array is described by its innermost elements.
template <class T>
struct Elements : Qualified<T> {};
template <class T, decltype(sizeof 0) count>
struct Elements<T[count]> : Elements<T> {};
template <class T>
struct Elements<T[]> : Elements<T> {};

template <class T>
struct Parameter : Unqualified<T> {};
template <class T>
struct Parameter<T*> : Flagged<Elements<T>, pointer_flag> {};
template <class T>
struct Parameter<T&> : Parameter<T*> {};

template <const char*>
struct Mention {};

// NVRTC rejects this as an alias.
template <Number question, Number index, class Described, class T>
struct Answer : Mention<&fact<question, index, Described::kind, Described::size, Described::flags, T>> {};

template <Number question, Number index, class... Parameters>
struct Answers : Answer<question, index, Description<end_kind, 0>, void> {};
template <Number question, Number index, class First, class... Rest>
struct Answers<question, index, First, Rest...> : Answer<question, index, Parameter<First>, First>,
                                                  Answers<question, index + 1, Rest...> {};

// Questions follow the source, so these names must not be among its macros.
template <Number question, class... Parameters>
__device__ Answers<question, 0, Parameters...> heddle_kernel(void (*)(Parameters...));
template <Number question>
__device__ char heddle_kernel(int absent);

template <Number question, class T>
using HeddleVariable = Answer<question, 0, Elements<T>, T>;

}  // namespace heddle_probe

#endif
