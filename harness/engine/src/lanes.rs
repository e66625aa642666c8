//! Checks many cases at a time on one worker.
//!
//! A check is plain code that waits for each answer. So each runs as a coroutine, in a *lane*, which gives way
//! to the next whenever it has a question for the oracle.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;
use std::time::Duration;

use bitparity_cases::{Case, Features, Sides};
use bitparity_protocol::{
    Description, Implementation, Input, Key, NoAnswer, Reply, Stop, Strength, compact,
};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::worker::{Queue, Worker};
use crate::{Error, Result};

const LANES: usize = 48;
/// As much as a thread has.
const STACK: usize = 2 << 20;

/// A case that a lane is done with.
pub(crate) struct Tried {
    pub(crate) index: u64,
    pub(crate) case: Box<dyn Case>,
    /// None if the check needs a worker to itself.
    pub(crate) end: Option<(std::result::Result<Strength, Stop>, Features)>,
}

/// What a lane goes on with.
enum Given {
    Case(u64, Box<dyn Case>),
    Reply(std::result::Result<Vec<u8>, NoAnswer>),
}

/// Why it gives way.
enum Pause {
    Asked(Vec<u8>),
    Done(Tried),
}

type Lane = Coroutine<Given, Pause, ()>;

pub(crate) struct Lanes {
    idle: Vec<Lane>,
    queue: Queue<Lane>,
}

impl Lanes {
    /// The reference gets the questions of all lanes, mixed. The oracle must take frames.
    pub(crate) fn new(reference: Box<dyn Implementation>, oracle: Worker) -> Result<Self> {
        let descriptions =
            [reference.description(), oracle.description()].map(|own| Rc::new(own.clone()));
        let side = Rc::new(RefCell::new(reference));
        let lane = |_| {
            let stack = DefaultStack::new(STACK)
                .map_err(|why| Error(format!("no room for a stack: {why}")))?;
            let [description, oracle] = descriptions.clone();
            let reference = Shared { side: Rc::clone(&side), description };
            Ok(Lane::with_stack(stack, |yielder, first| drive(reference, oracle, yielder, first)))
        };
        Ok(Self { idle: (0..LANES).map(lane).collect::<Result<_>>()?, queue: Queue::new(oracle) })
    }

    /// The next case to end. Cases are taken from `cases`, with their indexes, while a lane is free.
    pub(crate) fn next(
        &mut self,
        cases: &mut impl Iterator<Item = (u64, Box<dyn Case>)>,
    ) -> Option<Tried> {
        loop {
            let new = if self.idle.is_empty() { None } else { cases.next() };
            let (mut lane, given) = match new {
                Some((index, case)) => (self.idle.pop()?, Given::Case(index, case)),
                None => self.queue.pop().map(|(lane, reply)| (lane, Given::Reply(reply)))?,
            };
            match lane.resume(given) {
                CoroutineResult::Yield(Pause::Asked(request)) => self.queue.push(lane, request),
                CoroutineResult::Yield(Pause::Done(tried)) => {
                    self.idle.push(lane);
                    return Some(tried);
                }
                CoroutineResult::Return(()) => {
                    unreachable!("a lane gets a reply only to a question")
                }
            }
        }
    }

    /// The time in which every lane was waiting for the oracle.
    pub(crate) fn time_in_oracle(&self) -> Duration {
        self.queue.waited
    }
}

fn drive(
    mut reference: Shared,
    description: Rc<Description>,
    yielder: &Yielder<Given, Pause>,
    mut given: Given,
) {
    let mut oracle = Queued { description, yielder, frame: Vec::new(), needs_own_worker: false };
    while let Given::Case(index, case) = given {
        let mut reached = Features::default();
        let end = case.check(&mut Sides::new(&mut reference, &mut oracle), &mut reached);
        let end = (!mem::take(&mut oracle.needs_own_worker)).then_some((end, reached));
        given = yielder.suspend(Pause::Done(Tried { index, case, end }));
    }
}

/// The reference, as one lane sees it.
struct Shared {
    side: Rc<RefCell<Box<dyn Implementation>>>,
    description: Rc<Description>,
}

impl Implementation for Shared {
    fn description(&self) -> &Description {
        &self.description
    }

    fn exchange(
        &mut self,
        key: Key,
        input: &dyn Input,
    ) -> std::result::Result<Reply<'_>, NoAnswer> {
        match self.side.borrow_mut().exchange(key, input)? {
            Reply::Value(value) => Ok(Reply::Value(value)),
            Reply::Line(_) => unreachable!("the reference answers in this process"),
        }
    }
}

/// The oracle, as one lane sees it.
struct Queued<'y> {
    description: Rc<Description>,
    yielder: &'y Yielder<Given, Pause>,
    frame: Vec<u8>,
    /// Once this is set, the check gets no more answers and its end does not count.
    needs_own_worker: bool,
}

impl Implementation for Queued<'_> {
    fn description(&self) -> &Description {
        &self.description
    }

    fn exchange(&mut self, _: Key, _: &dyn Input) -> std::result::Result<Reply<'_>, NoAnswer> {
        self.needs_own_worker = true;
        Err(NoAnswer::Unsupported(String::new()))
    }

    fn takes_frames(&self) -> bool {
        !self.needs_own_worker
    }

    fn exchange_frame(
        &mut self,
        key: Key,
        input: &dyn Fn(&mut Vec<u8>),
    ) -> std::result::Result<&[u8], NoAnswer> {
        self.frame.clear();
        compact::write_request(key, input, &mut self.frame);
        match self.yielder.suspend(Pause::Asked(mem::take(&mut self.frame))) {
            Given::Reply(reply) => self.frame = reply?,
            Given::Case(..) => unreachable!("a lane gets a case only when it is free"),
        }
        Ok(&self.frame)
    }

    fn refresh(&mut self) {
        self.needs_own_worker = true;
    }
}
