//! What `/proc` says of a process and its descendants. Without it, a process seems to have none.

use std::fs;

use rustix::process::Pid;

/// Each thread has a list of its own.
pub(super) fn children(pid: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero()));
    let lists = (threads.into_iter().flatten().flatten())
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let list: String = lists.collect();
    list.split(' ').filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// A process and its descendants, since it may be a script around the real program.
pub(super) fn members(pid: Pid) -> Vec<Pid> {
    let (mut family, mut next) = (vec![pid], 0);
    while let Some(&member) = family.get(next) {
        family.extend(children(member));
        next += 1;
    }
    family
}

/// An address-space limit would be simpler, but sanitizers and managed runtimes reserve far more
/// than they use.
pub(super) fn resident_bytes(pid: Pid) -> Option<u64> {
    let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_nonzero())).ok()?;
    Some(statm.split(' ').nth(1)?.parse::<u64>().ok()? * rustix::param::page_size() as u64)
}
