//! The names that LLVM treats specially, which are outside the modelled subset.
//!
//! A symbol that code generation may call is marked as used in the symbol table. Which names those
//! are depends on the release and the triple, so all are refused that any may count.

use std::collections::BTreeSet;
use std::sync::LazyLock;

const FAMILIES: &str = "llvm. # @@ ___ _Q_ _Qp_ _Unwind_ __aarch64_ __aeabi_ __arm_ __atomic_ \
    __gcc_ __gnu_ __hexagon_ __llvm_ __mspabi_ __riscv_ __rt_ __safestack_ __security_ \
    __stack_chk_ __sync_ hexagon_memcpy_ memset_pattern";

const NAMES: &str = ".div .rem .udiv .umul .urem _alldiv _allmul _alloca _allrem _aulldiv \
    _aullrem _chkstk __bzero __chkstk __clear_cache __cxa_end_cleanup __dtoi64 __dtou64 \
    __guard_local __i64tod __i64tos __memcpy_4 __memcpy_chk __memmove_chk __memset_chk \
    __small_fprintf __small_printf __small_sprintf __ssp_canary_word __stack_smash_handler \
    __stoi64 __stou64 __u64tod __u64tos abort bzero calloc emscripten_return_address fegetenv \
    fegetmode fesetenv fesetmode fiprintf free getc_unlocked getchar_unlocked iprintf malloc \
    memcpy memmove memset putc_unlocked putchar_unlocked siprintf vec_calloc vec_free vec_malloc \
    vec_realloc";

/// Each also with `f`, `l` or `f128`, and as `__NAME`, `__NAME_finite` and `__NAME_stret`.
const MATHEMATICS: &str = "acos asin atan atan2 cbrt ceil copysign cos cosh exp exp10 exp2 fdim \
    floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp ldexp llrint \
    llround log log10 log2 lrint lround modf nan nearbyint nexttoward pow remainder remquo rint \
    round roundeven scalbln scalbn sin sincos sincospi sinh sqrt tan tanh tgamma trunc";

/// libgcc's arithmetic: `__`, one of these, machine modes such as `df` or `si`, and a count.
const ARITHMETIC: &str = "add ashl ashr clz div divmod eq extend fix fixuns float floatun \
    floatuns ge gt le lshr lt mod mul mulo ne neg popcount powi sub trunc udiv udivmod umod unord";

static PREFIXES: LazyLock<Vec<&str>> = LazyLock::new(|| FAMILIES.split(' ').collect());
static WHOLE_NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| NAMES.split(' ').collect());
static STEMS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| MATHEMATICS.split(' ').collect());

fn is_mathematics(name: &str) -> bool {
    let mut stems = ["", "f", "l", "f128"].into_iter().filter_map(|end| name.strip_suffix(end));
    stems.any(|stem| STEMS.contains(stem))
}

fn are_modes(text: &str) -> bool {
    let modes = text.trim_end_matches("vfp").trim_end_matches(['2', '3', '4']).as_bytes();
    matches!(modes.len(), 2 | 4)
        && modes.chunks(2).all(|mode| b"bdhkqstx".contains(&mode[0]) && b"fi".contains(&mode[1]))
}

pub(super) fn is_reserved(name: &str) -> bool {
    let is_helper = |rest: &str| {
        is_mathematics(rest.trim_end_matches("_finite").trim_end_matches("_stret"))
            || ARITHMETIC.split(' ').any(|stem| rest.strip_prefix(stem).is_some_and(are_modes))
    };
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || WHOLE_NAMES.contains(name)
        || is_mathematics(name)
        || name.strip_prefix("__").is_some_and(is_helper)
}
