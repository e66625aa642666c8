//! Takes lines out of a program, and mends what has used them.

use foldhash::{HashMap, HashSet};

use super::lines::{Line, defined, entities, group_end, is_terminator, item, label, word};

/// A terminator becomes `unreachable`, unless its block goes. A function goes with its first line.
pub(super) fn remove<'t>(lines: &[Line<'t>], goes: impl Fn(usize) -> bool) -> Vec<Line<'t>> {
    let (mut kept, mut gone) = (Vec::new(), HashSet::default());
    for entity in entities(lines) {
        if goes(entity.start) {
            gone.extend(
                defined(&lines[entity.start])
                    .filter(|name| !name.starts_with('!') || is_node(name)),
            );
        } else if entity.len() == 1 {
            kept.push(lines[entity.start].clone());
        } else {
            kept.extend(from_body(&lines[entity.clone()], |at| goes(entity.start + at)));
        }
    }
    kept.iter_mut().for_each(|line| mend(line, &gone));
    kept
}

fn is_node(name: &str) -> bool {
    name.strip_prefix('!').is_some_and(|number| number.parse::<u32>().is_ok())
}

fn from_body<'t>(lines: &[Line<'t>], goes: impl Fn(usize) -> bool) -> Vec<Line<'t>> {
    let (mut blocks, mut gone) = (vec![("", Vec::new())], HashSet::default());
    let (mut lost, mut is_lost) = (HashSet::default(), false);
    for (at, line) in lines.iter().enumerate().skip(1).take(lines.len().saturating_sub(2)) {
        if let Some(name) = label(line) {
            is_lost = goes(at);
            lost.extend(is_lost.then_some(name));
            blocks.extend((!is_lost).then(|| (name, vec![line.clone()])));
            continue;
        }
        let own = &mut blocks.last_mut().expect("there is one").1;
        match is_lost || goes(at) {
            true => gone.extend(defined(line)),
            false => own.push(line.clone()),
        }
        own.extend((!is_lost && goes(at) && is_terminator(line)).then(|| vec!["unreachable"]));
    }
    let mut edges = HashMap::<_, usize>::default();
    for (name, last) in blocks.iter_mut().filter_map(|(name, own)| Some((*name, own.last_mut()?))) {
        if successors(last).any(|successor| lost.contains(successor)) {
            gone.extend(defined(last));
            *last = vec!["unreachable"];
        }
        successors(last).for_each(|successor| *edges.entry((name, successor)).or_default() += 1);
    }
    let has_names = blocks[0].1.is_empty();
    for (name, own) in &mut blocks {
        for line in own {
            if word(line, 2) == "phi" && has_names {
                prune_phi(line, |from| edges.contains_key(&(from, name)));
            }
            mend(line, &gone);
        }
    }
    let body = blocks.into_iter().flat_map(|(_, own)| own);
    lines[..1].iter().cloned().chain(body).chain([vec!["}"]]).collect()
}

fn successors<'t>(line: &[&'t str]) -> impl Iterator<Item = &'t str> {
    (1..line.len())
        .filter(|&at| word(line, at - 1) == "label")
        .filter_map(|at| word(line, at).strip_prefix('%'))
}

fn prune_phi<'t>(line: &mut Line<'t>, still_leads_here: impl Fn(&'t str) -> bool) {
    let is_stale = |line: &Line<'t>, at| {
        let end = group_end(line, at);
        let from = word(line, end.saturating_sub(2)).strip_prefix('%');
        word(line, at) == "["
            && end > at + 4
            && word(line, end - 3) == ","
            && from.is_some_and(|from| !still_leads_here(from))
    };
    while let Some(at) = (0..line.len()).find(|&at| is_stale(line, at)) {
        let (end, is_first) = (group_end(line, at), word(line, at - 1) != ",");
        let is_followed = word(line, end) == "," && word(line, end + 1) == "[";
        line.drain(at - usize::from(!is_first)..end + usize::from(is_first && is_followed));
    }
}

fn mend(line: &mut Line<'_>, gone: &HashSet<&str>) {
    let mut at = line.len();
    while let Some(found) = (0..at.min(line.len())).rev().find(|&at| gone.contains(word(line, at)))
    {
        let is_head = matches!(word(line, 0), "define" | "declare");
        at = found;
        match word(line, at).as_bytes()[0] {
            b'%' => line[at] = " poison",
            b'@' => line[at] = " null",
            b'!' if is_head && at > 0 => drop(line.drain(at - 1..=at)),
            b'!' | b'$' if !is_head => drop(line.drain(item(
                line,
                if word(line, at).starts_with('$') { at.saturating_sub(2) } else { at },
            ))),
            b'$' if at > 1 && at + 1 < line.len() => drop(line.drain(at - 2..at + 2)),
            _ => drop(line.remove(at)),
        }
    }
}

/// Whether it is a type, a comdat, a group, a node or a declaration.
pub(super) fn is_optional(line: &Line<'_>) -> bool {
    word(line, 0) == "declare"
        || defined(line).is_some_and(|name| name.starts_with(['%', '$', '#']) || is_node(name))
}

/// Without the [optional](is_optional) lines that nothing else leads to.
pub(super) fn swept<'t>(lines: &[Line<'t>]) -> Vec<Line<'t>> {
    let (mut optional, mut next, mut is_used) =
        (HashMap::default(), Vec::new(), vec![true; lines.len()]);
    for entity in entities(lines) {
        let line = &lines[entity.start];
        match defined(line).filter(|_| is_optional(line)) {
            Some(name) => is_used[entity.start] = optional.insert(name, entity.start).is_some(),
            None => next.extend(entity),
        }
    }
    while let Some(at) = next.pop() {
        is_used[at] = true;
        next.extend(lines[at].iter().filter_map(|token| optional.remove(token.trim_start())));
    }
    lines
        .iter()
        .zip(is_used)
        .filter(|(_, is_used)| *is_used)
        .map(|(line, _)| line.clone())
        .collect()
}
