//! Prints LLVM's functions on the stack when the process dies of a signal.

use std::ffi::{CStr, c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, ptr};

use bitparity_protocol::FRAME;

use crate::hidden;

const SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGABRT];

/// How many frames are looked at, and how many are printed.
const DEPTH: usize = 48;
const PRINTED: usize = 12;

/// An access so near the end of the stack is an overflow.
const GUARD: usize = 256 << 10;

/// The words of Rust's own handler, which a fuzzer's worker does not have: its `main` is the fuzzer's.
const OVERFLOW: &[u8] = b"\nfatal runtime error: stack overflow, aborting\n";

/// The lowest address of the stack of the thread that answers.
static STACK_END: AtomicUsize = AtomicUsize::new(0);

/// What each signal did before.
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

/// For a worker's `main`. Where a library exports LLVM, only exported functions are named, so that its
/// builds tell a crash alike. One in any other function counts for the nearest caller with a name.
pub fn trace_crashes() {
    let stack = vec![0_u8; 256 << 10].leak();
    // SAFETY: the stack is never freed, and a `sigaction` of zeros is valid.
    EARLIER.get_or_init(|| unsafe {
        let (mut thread, mut end, mut size) = (mem::zeroed(), ptr::null_mut(), 0);
        if libc::pthread_getattr_np(libc::pthread_self(), &mut thread) == 0 {
            libc::pthread_attr_getstack(&thread, &mut end, &mut size);
            libc::pthread_attr_destroy(&mut thread);
            STACK_END.store(end as usize, Relaxed);
        }
        // Its first call loads a library, which a handler must not do.
        libc::backtrace([ptr::null_mut(); 1].as_mut_ptr(), 1);
        let stack =
            libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_SIGINFO;
        SIGNALS.map(|signal| {
            let mut earlier = mem::zeroed();
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        })
    });
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gave `info`.
    let (address, end) = (unsafe { (*info).si_addr() } as usize, STACK_END.load(Relaxed));
    if signal == libc::SIGSEGV && end != 0 && address.abs_diff(end) < GUARD {
        print_frames(DEPTH);
        // SAFETY: the words are valid for reads.
        unsafe {
            libc::write(libc::STDERR_FILENO, OVERFLOW.as_ptr().cast(), OVERFLOW.len());
            libc::signal(libc::SIGABRT, libc::SIG_DFL);
            libc::abort();
        }
    }
    print_stack();
    let at = SIGNALS.iter().position(|&known| known == signal);
    // SAFETY: the kernel gave `info`, and the action is one that it gave too.
    unsafe {
        match EARLIER.get().zip(at) {
            Some((earlier, at)) => drop(libc::sigaction(signal, &earlier[at], ptr::null_mut())),
            None => drop(libc::signal(signal, libc::SIG_DFL)),
        }
        // A bad access comes again when this returns, and with its address.
        if !matches!(signal, libc::SIGSEGV | libc::SIGBUS) || (*info).si_code <= 0 {
            libc::raise(signal);
        }
    }
}

/// For a signal handler: it allocates nothing, since the heap may be what is broken. Only the first
/// call prints.
pub extern "C" fn print_stack() {
    print_frames(PRINTED);
}

fn print_frames(count: usize) {
    static HAS_PRINTED: AtomicBool = AtomicBool::new(false);
    if HAS_PRINTED.swap(true, Relaxed) {
        return;
    }
    let mut stack = [ptr::null_mut(); DEPTH];
    // SAFETY: there is room for as many.
    let depth = unsafe { libc::backtrace(stack.as_mut_ptr(), DEPTH as c_int) } as usize;
    // SAFETY: a name that `dladdr` gives is a string of a library that stays loaded.
    let exported = |address: *mut c_void| unsafe {
        let mut place: libc::Dl_info = mem::zeroed();
        let is_named = libc::dladdr(address, &mut place) != 0 && !place.dli_sname.is_null();
        is_named.then(|| CStr::from_ptr(place.dli_sname).to_bytes())
    };
    let is_upstreams = |name: &&[u8]| {
        name.starts_with(b"LLVM") || name.windows(5).any(|part| matches!(part, b"4llvm" | b"4mlir"))
    };
    let name = |&address: &*mut c_void| {
        let hidden = hidden::caller(address as usize).map(str::as_bytes);
        hidden.or_else(|| exported(address).filter(is_upstreams))
    };
    for name in stack[..depth].iter().filter_map(name).take(count) {
        for piece in [b"\n", FRAME.as_bytes(), name, b"\n"] {
            // SAFETY: the piece is valid for reads.
            unsafe { libc::write(libc::STDERR_FILENO, piece.as_ptr().cast(), piece.len()) };
        }
    }
}
