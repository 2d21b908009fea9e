/* What the level files assert with. Offsets are relative, so they hold on every architecture. */
#ifndef FROZEN_H
#define FROZEN_H

#define TYPE_OF(type, member) __typeof__(((type *)0)->member)
#define SAME(a, b) __builtin_types_compatible_p(a, b)
#define END_OF(type, member) (offsetof(type, member) + sizeof(TYPE_OF(type, member)))
#define ALIGNED(offset, type) (((offset) + _Alignof(type) - 1) / _Alignof(type) * _Alignof(type))

#define AT(type, member, offset, member_type)                                           \
    _Static_assert(offsetof(type, member) == (offset), #type "." #member " has moved"); \
    _Static_assert(SAME(TYPE_OF(type, member), member_type), #type "." #member " is retyped")

/* A struct's first member, and each one that follows another. */
#define FIRST(type, member, member_type) AT(type, member, 0, member_type)
#define NEXT(type, previous, member, member_type) \
    AT(type, member, ALIGNED(END_OF(type, previous), member_type), member_type)

/* A struct that callers hold by value, or fill with no size or level, can never grow. */
#define SEALED(type, ...) \
    _Static_assert(sizeof(type) == sizeof(struct {__VA_ARGS__}), #type " has another size")

/* An older program's options end in padding that holds anything, and that its `size` includes. */
#define PAST_PADDING(type, member)                               \
    _Static_assert(offsetof(type, member) % _Alignof(type) == 0, \
                   #type "." #member " lies in the padding of older programs")

/* A function, or the typedef of a callback. */
#define SIGNATURE(name, ...) \
    _Static_assert(SAME(__typeof__(name), __VA_ARGS__), #name " has another signature")

#define NUMBER(name, value) _Static_assert((name) == (value), #name " has another value")
#define TEXT(name, value) _Static_assert(!__builtin_strcmp(name, value), #name " has another value")

#endif
