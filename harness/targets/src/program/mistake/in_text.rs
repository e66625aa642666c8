//! The slips of a program that writes IR: a lost line, a wrong order, name, type, flag or attribute.

use fastrand::Rng;

use crate::program::pattern::Pattern;

/// Each word may take the place of any other in its row.
const KIN: [&[&str]; 6] = [
    &["i1", "i8", "i32", "i64", "half", "float", "double", "ptr"],
    &["add", "fadd", "udiv", "fdiv", "shl", "xor"],
    &["trunc", "zext", "fptrunc", "fpext", "sitofp", "fptoui", "ptrtoint", "inttoptr", "bitcast"],
    &["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"],
    &["icmp", "fcmp"],
    &["nuw", "nsw", "exact", "fast", "nnan", "inbounds", "volatile"],
];

const ATTRIBUTES: [&str; 10] = [
    "nonnull",
    "zeroext",
    "noalias",
    "sret(i32)",
    "byval(i8)",
    "returned",
    "nest",
    "immarg",
    "noreturn",
    "align 3",
];

static LOCAL: Pattern = Pattern::new(r"%[A-Za-z0-9._]+");

/// The rules of intrinsics and of assembly's constraints are no part of this target. Nor is the limit of
/// LLVM's parser on the addresses of numbered blocks.
fn is_plain(line: &str) -> bool {
    !["@llvm.", " asm ", "#dbg_", "blockaddress("].iter().any(|words| line.contains(words))
}

/// Words that the text has once, and what is to stand in their place.
pub(super) fn draw(text: &str, random: &mut Rng) -> Option<[String; 2]> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let is_code = |line: &str| line.starts_with("  ") && is_plain(line);
    let places: Vec<_> = (0..lines.len()).filter(|&at| is_code(lines[at])).collect();
    (0..8).find_map(|_| {
        let at = *random.choice(&places)?;
        let (line, head) =
            (lines[at], lines[..at].iter().rposition(|line| line.starts_with("define"))?);
        let [old, new] = match random.u32(..8) {
            0 => [line.into(), String::new()],
            1 => {
                let next = *lines.get(at + 1).filter(|next| is_code(next))?;
                [format!("{line}{next}"), format!("{next}{line}")]
            }
            2..=4 => {
                let body = lines[head..].iter().take_while(|line| !line.starts_with('}'));
                let names: Vec<_> = body.flat_map(|line| LOCAL.find_iter(line)).collect();
                let start = line.find(" = ").unwrap_or(0);
                let used = pick(LOCAL.find_iter(line).filter(|name| name.start() > start), random)?;
                let mut new = line.to_string();
                new.replace_range(used.range(), random.choice(&names)?.as_str());
                [line.into(), new]
            }
            5 | 6 => {
                let mut words: Vec<_> = line.split(' ').collect();
                let rows =
                    words.iter().take_while(|word| !word.starts_with('!')).enumerate().filter_map(
                        |(at, word)| Some((at, KIN.iter().find(|row| row.contains(word))?)),
                    );
                let (at, row) = pick(rows, random)?;
                words[at] = random.choice(*row)?;
                [line.into(), words.join(" ")]
            }
            _ => {
                let (line, open) = (lines[head], lines[head].find('@')?);
                let name = pick(LOCAL.find_iter(line).filter(|name| name.start() > open), random)?;
                let (before, after) = line.split_at(name.start());
                [line.into(), format!("{before}{} {after}", random.choice(ATTRIBUTES)?)]
            }
        };
        (old != new && text.matches(&old).count() == 1).then_some([old, new])
    })
}

fn pick<T>(all: impl Iterator<Item = T>, random: &mut Rng) -> Option<T> {
    random.choice(all.collect::<Vec<_>>())
}
