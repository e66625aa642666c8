use super::{COLUMNS, cells, gaps, headline, remarks};
use crate::summary::Summary;
use crate::text::{counted, markdown as escape};

/// The summary as a page of Markdown.
pub fn markdown(summary: &Summary) -> String {
    let mut lines = vec![
        format!("# bitparity {}", headline(summary)),
        String::new(),
        format!(
            "Under test: {}. bitparity {}.",
            escape(&summary.implementation),
            escape(&summary.bitparity)
        ),
        String::new(),
        format!("| {} |", COLUMNS.join(" | ")),
        format!("|{}", "---|".repeat(COLUMNS.len())),
    ];
    lines.extend(
        summary
            .targets
            .iter()
            .map(|row| format!("| {} |", cells(row).map(|cell| escape(&cell)).join(" | "))),
    );
    let findings = |known: bool| {
        let chosen = summary.findings.iter().filter(|found| found.known == known);
        chosen
            .map(|found| {
                let affects = found.affects.join(", ");
                format!(
                    "{} ({affects}; {}): {}. See {}",
                    found.id,
                    counted(found.cases, "case"),
                    found.summary,
                    found.path
                )
            })
            .collect()
    };
    let sections: [(_, Vec<String>); 5] = [
        ("New findings", findings(false)),
        ("Problems", summary.problems.iter().map(|problem| problem.message.clone()).collect()),
        ("Known faults", findings(true)),
        ("Remarks", remarks(summary)),
        ("Not compared", gaps(summary)),
    ];
    for (title, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        lines.push(format!("\n## {title}\n"));
        lines.extend(items.iter().map(|item| format!("- {}", escape(item))));
    }
    lines.join("\n") + "\n"
}
