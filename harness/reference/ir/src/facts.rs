//! The tables that `facts/generate.py` has written from what each release answers: the words of debug
//! information, the attributes of intrinsics, and the runtime library calls.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Release;
use crate::release::NEWEST;
use crate::triple::Triple;

/// The lines of each part of a table, without comments.
fn parts<const N: usize>(table: &'static str) -> [impl Iterator<Item = &'static str>; N] {
    let mut parts = table.split("\n\n");
    [(); N]
        .map(|()| parts.next().unwrap_or_default().lines().filter(|line| !line.starts_with("# ")))
}

fn number<N: std::str::FromStr>(text: &str) -> N {
    text.parse().ok().expect("the tables are well formed")
}

/// The tables have no column for `main`.
fn newest(release: Release) -> u32 {
    release.major().unwrap_or(NEWEST)
}

/// One word of debug information.
pub(crate) struct Word {
    pub(crate) number: u64,
    pub(crate) spelling: &'static str,
    majors: std::ops::RangeInclusive<u32>,
}

static WORDS: LazyLock<HashMap<&str, Vec<Word>>> = LazyLock::new(|| {
    let ([lines], mut kinds) =
        (parts(include_str!("../facts/words.txt")), HashMap::<_, Vec<_>>::default());
    for line in lines {
        if let [kind, value, spelling, first, last] = line.split(' ').collect::<Vec<_>>()[..] {
            let word =
                Word { number: number(value), spelling, majors: number(first)..=number(last) };
            kinds.entry(kind).or_default().push(word);
        }
    }
    kinds
});

/// The words of one kind that a release has. Flags come in the order in which they are printed.
pub(crate) fn words(kind: &str, release: Release) -> impl Iterator<Item = &'static Word> + use<> {
    WORDS.get(kind).into_iter().flatten().filter(move |word| word.majors.contains(&newest(release)))
}

struct Intrinsics {
    lists: Vec<&'static str>,
    histories: Vec<Vec<Option<usize>>>,
    /// By name, with the star of an overloaded one.
    names: HashMap<&'static [u8], usize>,
}

static INTRINSICS: LazyLock<Intrinsics> = LazyLock::new(|| {
    let [lists, histories, names] = parts(include_str!("../facts/intrinsics.txt"));
    let names = names.filter_map(|line| line.split_once(' '));
    Intrinsics {
        lists: lists.map(|line| &line[1..]).collect(),
        histories: histories
            .map(|line| line.split(' ').map(|list| list.parse().ok()).collect())
            .collect(),
        names: names.map(|(name, history)| (name.as_bytes(), number(history))).collect(),
    }
});

/// If a function of this name is an intrinsic of the release: the text of the attributes of the
/// function, of its result and of each parameter. The width of a `range` there means nothing.
pub(crate) fn intrinsic(
    name: &[u8],
    release: Release,
) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let name = name.strip_prefix(b"llvm.")?;
    let column = release.index().min(INTRINSICS.histories[0].len() - 1);
    let list = |key: &[u8]| INTRINSICS.histories[*INTRINSICS.names.get(key)?][column];
    let longest = INTRINSICS_NAME_BYTES.min(name.len());
    let mut ends =
        (0..=longest).rev().filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
    let found = list(name).or_else(|| ends.find_map(|end| list(&[&name[..end], b"*"].concat())))?;
    Some(INTRINSICS.lists[found].split(';'))
}

/// No intrinsic's own name is longer.
const INTRINSICS_NAME_BYTES: usize = 200;

struct RuntimeCalls {
    /// The sets that have each name, as hexadecimal digits.
    sets: HashMap<&'static [u8], &'static str>,
    systems: Vec<&'static str>,
    environments: Vec<&'static str>,
    lists: Vec<&'static str>,
    rows: Vec<&'static str>,
}

static RUNTIME_CALLS: LazyLock<RuntimeCalls> = LazyLock::new(|| {
    let [families, systems, environments, lists, rows] =
        parts(include_str!("../facts/runtime-calls.txt"));
    let families = families.filter_map(|line| line.split_once(' '));
    RuntimeCalls {
        sets: families
            .flat_map(|(sets, names)| names.split(' ').map(move |name| (name.as_bytes(), sets)))
            .collect(),
        systems: systems.flat_map(|line| line.split(' ')).collect(),
        environments: environments.flat_map(|line| line.split(' ')).collect(),
        lists: lists.collect(),
        rows: rows.collect(),
    }
});

/// Says whether code generation for a triple may call a name, so that the symbol table marks it as used.
pub(crate) fn runtime_calls(
    triple: &Triple<'_>,
    release: Release,
) -> impl Fn(&[u8]) -> bool + use<> {
    let table = &*RUNTIME_CALLS;
    let row = |architecture: &str| {
        let start = format!("{} {architecture} ", newest(release));
        table.rows.iter().find_map(|row| row.strip_prefix(&start))
    };
    let row = row(triple.family()).or_else(|| row("unknown")).expect("each release has that row");
    let system = table.systems.iter().rposition(|system| triple.is_on(system)).unwrap_or(0);
    let list = table.lists[number::<usize>(row.split(' ').nth(system).unwrap_or_default())];
    let environment = table.environments.iter().rposition(|name| triple.is_in(name)).unwrap_or(0);
    // A short list holds for every format.
    let format = triple.named_format().map_or(0, |place| place + 1);
    let set = list.split(' ').cycle().nth(format * table.environments.len() + environment);
    let set: usize = number(set.unwrap_or_default());
    move |name| {
        let digit =
            table.sets.get(name).and_then(|sets| sets.chars().nth_back(set / 4)?.to_digit(16));
        digit.is_some_and(|digit| digit >> (set % 4) & 1 == 1)
    }
}
