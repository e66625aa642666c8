//! Ctrl-C, for the commands that have something to save before they end.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::{Error, Result};

/// The reason that is given for whatever an interruption cuts short.
pub(crate) const INTERRUPTED: &str = "interrupted";

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on the first Ctrl-C or SIGTERM only asks the job to stop. The second ends the process.
pub fn catch() -> Result<()> {
    catch_all(&[SIGINT, SIGTERM])
}

/// The same for a job that another host has started, and that must tidy up if that hangs up.
pub(crate) fn catch_with_hangup() -> Result<()> {
    catch_all(&[SIGINT, SIGTERM, SIGHUP])
}

fn catch_all(signals: &[i32]) -> Result<()> {
    for &signal in signals {
        flag::register_conditional_default(signal, Arc::clone(&REQUESTED))
            .and_then(|_| flag::register(signal, Arc::clone(&REQUESTED)))
            .map_err(|error| Error(format!("cannot handle signals: {error}")))?;
    }
    Ok(())
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// An error if the job has been asked to stop.
pub(crate) fn check() -> Result<()> {
    if is_requested() { Err(Error(INTERRUPTED.into())) } else { Ok(()) }
}
