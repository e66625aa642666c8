//! A process that stands between us and each program that we start, and ends the program and all
//! its descendants when the program ends, or we do.
//!
//! We cannot do that ourselves, since SIGKILL leaves no time for it. The keeper is this executable
//! under another name. Linux hands it every orphan among its descendants, so none can escape by
//! leaving its process group.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, io, iter, process};

use rustix::process as system;
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1};
use signal_hook::iterator::Signals;

use super::family;
use super::program::Program;

/// It lacks the program's name, so that `pkill -9 bitparity` leaves the keepers to do their job.
const NAME: &str = "worker-keeper";

/// The keeper starts the program through this executable, under this name, so that the program asks
/// to die with it. Both we and the keeper may be killed at once.
const STARTER: &str = "worker-starter";

/// A keeper that cannot start its program prints this and the reason.
pub(super) const NOT_STARTED: &str = "worker-keeper: ";

/// Tells a keeper to end its program.
pub(super) const STOP: Signal = Signal::USR2;

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// The first call in a `main` whose children are to have keepers. In a keeper it does not return.
pub fn install() {
    let mut words = env::args_os();
    let ended = match words.next() {
        Some(name) if name == NAME => keep(words),
        Some(name) if name == STARTER => start(words).map(|()| None),
        _ => return IS_INSTALLED.store(cfg!(target_os = "linux"), Relaxed),
    };
    match ended {
        Ok(Some(status)) => end_as(status),
        Ok(None) => process::exit(1),
        Err(error) => {
            let _ = writeln!(io::stderr(), "{NOT_STARTED}{error}");
            process::exit(127)
        }
    }
}

/// The command that runs `program` under a keeper, if this executable can be one.
pub(super) fn command(program: &Program) -> Option<Command> {
    let words = iter::once(&program.path).chain(&program.arguments).cloned();
    IS_INSTALLED.load(Relaxed).then(|| under_name(NAME, words))
}

/// This executable, which gets our id and then `words`.
fn under_name(name: &str, words: impl Iterator<Item = OsString>) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(name).arg(process::id().to_string()).args(words);
    command
}

fn parent(word: Option<OsString>) -> Option<Pid> {
    Pid::from_raw(word?.to_str()?.parse().ok()?)
}

/// Becomes the program, unless its keeper is dead already.
fn start(mut words: impl Iterator<Item = OsString>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    system::set_parent_process_death_signal(Some(Signal::KILL))?;
    if system::getppid() != parent(words.next()) {
        return Ok(());
    }
    Err(Command::new(words.next().unwrap_or_default()).args(words).exec())
}

/// How the program ended; none if we had to end it.
fn keep(mut words: impl Iterator<Item = OsString>) -> io::Result<Option<WaitStatus>> {
    let parent = parent(words.next());
    let _ = std::fs::write("/proc/self/comm", NAME);
    let mut signals =
        Signals::new([SIGCHLD, SIGUSR1, STOP.as_raw(), SIGTERM, SIGINT, SIGHUP, SIGQUIT])?;
    #[cfg(target_os = "linux")]
    system::set_child_subreaper(Some(system::getpid()))?;
    // It also comes when only the thread that started us ends, so it is just a cue to look.
    #[cfg(target_os = "linux")]
    system::set_parent_process_death_signal(Some(Signal::USR1))?;
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    let program = Pid::from_child(&under_name(STARTER, words).process_group(0).spawn()?);
    // The pipes must close when the program closes them.
    let _ = rustix::stdio::dup2_stdin(&nothing).and_then(|()| rustix::stdio::dup2_stdout(&nothing));

    let status = loop {
        let mut ended = iter::from_fn(|| system::wait(WaitOptions::NOHANG).ok()?);
        let status = ended.find_map(|(pid, status)| (pid == program).then_some(status));
        if status.is_some() || system::getppid() != parent || must_stop(&mut signals, parent) {
            break status;
        }
    };
    let _ = system::kill_process_group(program, Signal::KILL);
    end_children();
    Ok(status)
}

/// Waits for signals. One that a program sends to its parent is meant for ours.
fn must_stop(signals: &mut Signals, parent: Option<Pid>) -> bool {
    signals.wait().filter_map(Signal::from_named_raw).any(|signal| {
        if let Some(parent) =
            parent.filter(|_| ![Signal::CHILD, Signal::USR1, STOP].contains(&signal))
        {
            let _ = system::kill_process(parent, signal);
        }
        signal == STOP
    })
}

/// The children of each that dies become ours, so this ends every descendant.
fn end_children() {
    loop {
        let children = family::children(system::getpid()).into_iter();
        match children.filter(|&child| system::kill_process(child, Signal::KILL).is_ok()).count() {
            0 => return,
            killed => (0..killed).for_each(|_| _ = system::wait(WaitOptions::empty())),
        }
    }
}

/// Our parent reads the program's fate from ours.
fn end_as(status: WaitStatus) -> ! {
    if let Some(signal) = status.terminating_signal() {
        let _ = forbid_core_dumps();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        process::exit(128 + signal);
    }
    process::exit(status.exit_status().unwrap_or(1))
}

/// Crashes are routine here, and a core dump of LLVM takes seconds.
pub(crate) fn forbid_core_dumps() -> io::Result<()> {
    let none = system::Rlimit { current: Some(0), maximum: Some(0) };
    Ok(system::setrlimit(system::Resource::Core, none)?)
}
