//! Turns a panic of the reference into a finding, as a worker's death is one, and bounds a hang.

use std::cell::RefCell;
use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once, Weak};
use std::time::Duration;
use std::{io, panic, process, thread};

use bitparity_protocol::{
    Crash, Description, Implementation, Input, Key, NoAnswer, Reply, Service,
};

use crate::text::without_numbers;
use crate::trace;

thread_local! {
    /// Set while a guarded call runs; the panic hook fills in the message and its place.
    static CAUGHT: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// A [`Service`] whose panics are crashes.
pub struct Guarded {
    service: Service,
    /// Goes up as each call starts and as it ends, so it is odd during one.
    steps: Arc<AtomicU64>,
}

/// A thread cannot be killed, so a call that takes longer than `patience` ends the process.
fn watch(steps: &Weak<AtomicU64>, patience: Duration) {
    let read = || steps.upgrade().map(|steps| steps.load(Relaxed));
    while let Some(before) = read() {
        thread::sleep(patience);
        if before % 2 == 1 && read() == Some(before) {
            let why = "the reference hangs on a case; `scripts/fuzz` saves such an input";
            let _ = writeln!(io::stderr(), "error: {why}");
            process::exit(1);
        }
    }
}

impl Guarded {
    /// Guards `service`. Panics elsewhere still reach the hook that was there before.
    pub fn new(service: Service, patience: Duration) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let unguarded = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                let payload = info.payload();
                let message = payload.downcast_ref::<String>().map(String::as_str);
                let message = message.or(payload.downcast_ref().copied()).unwrap_or_default();
                CAUGHT.with_borrow_mut(|caught| match caught {
                    Some(caught) => *caught = (message.into(), info.to_string()),
                    None => unguarded(info),
                });
            }));
        });
        let steps = Arc::default();
        let watched = Arc::downgrade(&steps);
        thread::spawn(move || watch(&watched, patience));
        Self { service, steps }
    }
}

impl Implementation for Guarded {
    fn description(&self) -> &Description {
        self.service.description()
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        CAUGHT.set(Some(Default::default()));
        self.steps.fetch_add(1, Relaxed);
        let service = &mut self.service;
        let reply = panic::catch_unwind(AssertUnwindSafe(move || {
            let service = service;
            service.exchange(key, input)
        }));
        self.steps.fetch_add(1, Relaxed);
        let (message, words) = CAUGHT.take().unwrap_or_default();
        reply.unwrap_or_else(|_| {
            let assertion = Some(without_numbers(&message));
            let crash = Crash { ending: "panic".into(), assertion, frames: trace::frames(&words) };
            Err(NoAnswer::Crashed { cause: crash.to_string(), words, crash: crash.into() })
        })
    }
}
