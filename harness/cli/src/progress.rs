//! The progress bars of `run` and `check`. They draw on standard error, if that is a terminal. If it
//! is not, `run` prints a line now and then.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use bitparity_engine::run::{Budget, Progress};
use bitparity_engine::summary::Pair;
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::output;

/// How long a log waits for a sign of life.
const QUIET: Duration = Duration::from_secs(15);

pub(crate) struct Bar(
    ProgressBar,
    #[expect(dead_code, reason = "dropping it ends the lines")] Sender<()>,
);

impl Bar {
    pub(crate) fn new() -> Self {
        let bar = ProgressBar::no_length();
        let (stop, stopped) = mpsc::channel();
        if bar.is_hidden() {
            let bar = bar.clone();
            thread::spawn(move || {
                while stopped.recv_timeout(QUIET) == Err(RecvTimeoutError::Timeout) {
                    let all = bar.length().map_or(String::new(), |all| format!(" of {all}"));
                    output::progress(&match bar.prefix().as_str() {
                        "" => "opening the oracles".to_owned(),
                        pair => format!("{pair}: {}{all} cases", bar.position()),
                    });
                }
            });
        } else {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar, stop)
    }
}

/// A bar that counts files, and goes away when it is dropped.
pub(crate) fn of_files(count: usize, is_wanted: bool) -> ProgressBar {
    let bar = if is_wanted { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
    bar.with_style(style("{wide_bar} {human_pos}/{human_len} files, {eta} left"))
        .with_finish(ProgressFinish::AndClear)
}

fn style(template: &str) -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{:.0}", state.per_sec());
    };
    ProgressStyle::with_template(template).expect("the templates are valid").with_key("rate", rate)
}

impl Progress for Bar {
    fn begin(&self, pair: &Pair, budget: Budget) {
        self.0.reset();
        self.0.set_prefix(format!("{} against {}", pair.target, pair.oracle));
        match budget {
            Budget::Cases(cases) => {
                self.0.set_length(cases);
                self.0.set_style(style(
                    "{prefix} {wide_bar} {human_pos}/{human_len}, {rate}/s, {eta} left",
                ));
            }
            Budget::Time(time) => {
                self.0.set_message(format!("{:.0}s", time.as_secs_f64()));
                self.0.set_style(style(
                    "{prefix} {spinner} {human_pos} cases, {rate}/s, {elapsed} of {msg}",
                ));
            }
        }
    }

    fn advance(&self) {
        self.0.inc(1);
    }

    fn reduce(&self) {
        self.0.set_style(style("{prefix} {spinner} reducing findings"));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
