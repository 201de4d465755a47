// Compiles only if each function in declared.h has the parameters that mpi.h gives it. Libraries
// differ on const, which does not change how an argument is passed.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>
#include <type_traits>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

struct CALLBACK;

template <class T> using Pointee = std::remove_const_t<std::remove_pointer_t<T>>;

template <class Ours, class Theirs>
constexpr bool alike =
    std::is_same_v<Ours, CALLBACK *>
        ? std::is_function_v<Pointee<Theirs>>
        : std::is_pointer_v<Ours> ==
              std::is_pointer_v<Theirs> &&std::is_same_v<Pointee<Ours>, Pointee<Theirs>>;

template <class Ours, class Theirs> constexpr bool agree = false;
template <class... Ours, class... Theirs>
constexpr bool agree<int(Ours...), int(Theirs...)> = (alike<Ours, Theirs> && ...);

#define CALLBACK CALLBACK *
#define each(name, kind, traits, parameters)                                                       \
    static_assert(agree<int parameters, decltype(P##name)>, #name);
#include "declared.h"
