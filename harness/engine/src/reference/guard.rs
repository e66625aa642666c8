//! Turns a panic of the reference into a finding, as a worker's death is one.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use bitparity_cases::protocol::{
    Description, Implementation, Input, Key, NoAnswer, Reply, Service,
};

use crate::text::without_numbers;

thread_local! {
    /// Set while a guarded call runs; the panic hook fills in the message and its place.
    static CAUGHT: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// A [`Service`] whose panics are crashes.
pub struct Guarded(Service);

impl Guarded {
    /// Guards `service`. Panics elsewhere still reach the hook that was there before.
    pub fn new(service: Service) -> Self {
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
        Self(service)
    }
}

impl Implementation for Guarded {
    fn description(&self) -> &Description {
        self.0.description()
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        CAUGHT.set(Some(Default::default()));
        let service = &mut self.0;
        let reply = panic::catch_unwind(AssertUnwindSafe(move || {
            let service = service;
            service.exchange(key, input)
        }));
        let (message, words) = CAUGHT.take().unwrap_or_default();
        reply.unwrap_or_else(|_| {
            Err(NoAnswer::Crashed { cause: format!("panic: {}", without_numbers(&message)), words })
        })
    }
}
