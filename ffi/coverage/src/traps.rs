//! A worker's end: sets the breakpoints, and takes each away when it is hit.

use std::ffi::{c_int, c_void};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{io, mem, ptr};

use bitparity_image::Loaded;

use crate::board::{Block, Board};

/// Whether breakpoints can be set on this kind of machine.
pub(crate) const IS_SUPPORTED: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

pub(crate) const UNSUPPORTED: &str = "it needs Linux on x86-64";

/// `int3`.
const BREAKPOINT: u8 = 0xcc;
const PAGE: usize = 4096;

struct Armed {
    board: Board,
    /// A copy of the board's, so that no other worker's wild write can move a breakpoint.
    blocks: Vec<Block>,
    base: usize,
}

static ARMED: OnceLock<Armed> = OnceLock::new();

/// What SIGTRAP did before. It gets every trap that is not one of the breakpoints.
static EARLIER: AtomicPtr<libc::sigaction> = AtomicPtr::new(ptr::null_mut());

/// Puts a breakpoint on each block of `library` that the board at this path has no mark for. Call it
/// once, after any other handler of SIGTRAP is set, and before a second thread runs the library.
pub fn arm(library: &Loaded, board: &Path) -> Result<(), String> {
    if !IS_SUPPORTED {
        return Err(UNSUPPORTED.into());
    }
    let board = Board::open(board).map_err(|error| format!("{}: {error}", board.display()))?;
    let armed = Armed { blocks: board.blocks(), board, base: library.base() };
    if !armed.fits() {
        return Err(format!("{} is not the library that was surveyed", library.path().display()));
    }
    armed
        .unprotect()
        .map_err(|error| format!("the library's code cannot be written to: {error}"))?;
    ARMED.set(armed).map_err(|_| "the breakpoints are set already")?;
    reclaim_traps();
    ARMED.wait().write(false, |_| BREAKPOINT);
    // SAFETY: the function only writes to memory.
    unsafe { libc::pthread_atfork(Some(catch_up), None, None) };
    Ok(())
}

/// For an armed process that has set another handler of SIGTRAP: that one now gets only the traps
/// that are not breakpoints. In any other process it does nothing.
pub fn reclaim_traps() {
    if ARMED.get().is_none() {
        return;
    }
    // SAFETY: a `sigaction` of zeros is valid, and the handler has the form that SA_SIGINFO asks for.
    unsafe {
        let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        // Off the stack, so that one that is nearly full overflows where it otherwise would.
        action.sa_flags = libc::SA_ONSTACK | libc::SA_SIGINFO;
        libc::sigaction(libc::SIGTRAP, &action, &mut earlier);
        if earlier.sa_sigaction != action.sa_sigaction {
            EARLIER.store(Box::into_raw(Box::new(earlier)), Release);
        }
    }
}

impl Armed {
    fn place(&self, block: &Block) -> *mut u8 {
        self.base.wrapping_add(block.address as usize) as *mut u8
    }

    /// Whether the blocks lie in the library, and start with the bytes that its file had.
    fn fits(&self) -> bool {
        let is_inside = |block: &Block| {
            Loaded::containing(self.place(block) as usize)
                .is_some_and(|one| one.base() == self.base)
        };
        self.blocks.is_sorted_by_key(|block| block.address)
            && self.blocks.first().into_iter().chain(self.blocks.last()).all(is_inside)
            // SAFETY: the block lies between two that are in the library.
            && self.blocks.iter().all(|block| unsafe { *self.place(block) } == block.byte)
    }

    fn unprotect(&self) -> io::Result<()> {
        let mut pages: Vec<_> =
            self.blocks.iter().map(|one| self.place(one) as usize / PAGE).collect();
        pages.dedup();
        let all = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        for run in pages.chunk_by(|page, next| page + 1 == *next) {
            // SAFETY: the pages hold the library's code, and lose no permission.
            if unsafe { libc::mprotect((run[0] * PAGE) as *mut c_void, run.len() * PAGE, all) } != 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }

    /// Sets the first byte of each block that is marked, or of each that is not.
    fn write(&self, marked: bool, byte: impl Fn(&Block) -> u8) {
        for (index, block) in self.blocks.iter().enumerate() {
            // SAFETY: the page is writable, and the byte is an instruction's first. A write that
            // changes nothing would still copy the page.
            unsafe {
                if self.board.is_marked(index) == marked && *self.place(block) != byte(block) {
                    self.place(block).write_volatile(byte(block));
                }
            }
        }
    }

    /// Takes the breakpoint at `address` away and marks its block, if there is one.
    fn hit(&self, address: usize) -> bool {
        let found = self.blocks.binary_search_by_key(&address, |block| self.place(block) as usize);
        let Ok(index) = found else { return false };
        self.board.mark(index);
        // SAFETY: the page is writable, and this is the byte that was there.
        unsafe { self.place(&self.blocks[index]).write_volatile(self.blocks[index].byte) };
        true
    }
}

/// Runs before a fork. Each copy would otherwise stop at every block that earlier copies reached.
extern "C" fn catch_up() {
    if let Some(armed) = ARMED.get() {
        armed.write(true, |block| block.byte);
    }
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel gave `info` and `context`, and the earlier action is one that it gave too.
    unsafe {
        // A signal that a process sent has a code of at most zero.
        if let Some((armed, next)) = ARMED.get().zip(next_instruction(context))
            && (*info).si_code > 0
            && armed.hit((*next as usize).wrapping_sub(1))
        {
            *next -= 1;
            return;
        }
        // It is blocked until this returns, so the earlier handler sees the stack as it was.
        libc::sigaction(signal, EARLIER.load(Acquire), ptr::null_mut());
        libc::raise(signal);
    }
}

/// Where a signal's context holds the address at which the thread will go on.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn next_instruction(context: *mut c_void) -> Option<*mut i64> {
    let registers = mem::offset_of!(libc::ucontext_t, uc_mcontext.gregs);
    Some(context.wrapping_byte_add(registers).cast::<i64>().wrapping_add(libc::REG_RIP as usize))
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
fn next_instruction(_: *mut c_void) -> Option<*mut i64> {
    None
}
