use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{COLUMNS, cells};
use crate::summary::Summary;
use crate::text::printable;
use crate::{Error, Result};

/// The summary as JUnit XML: a test for each row of counts, each finding and each problem.
pub fn junit(summary: &Summary) -> Result<String> {
    let failed = |kind, message: &str| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(printable(message));
        status
    };
    let mut suite = TestSuite::new("bitparity");
    let mut add = |class: &str, name: &str, status, output: &str, seconds: f64| {
        let mut test = TestCase::new(printable(name), status);
        test.set_classname(printable(class)).set_system_out(printable(output));
        test.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        suite.add_test_case(test);
    };
    for row in &summary.targets {
        let status = match row.new {
            0 if row.cases == row.skipped => TestCaseStatus::skipped(),
            0 => TestCaseStatus::success(),
            new => failed(NonSuccessKind::Failure, &format!("{new} cases are new findings")),
        };
        let counts: Vec<_> =
            COLUMNS.iter().zip(cells(row)).map(|(name, cell)| format!("{name}: {cell}")).collect();
        let name = format!("{} against {}", row.source, row.pair.oracle);
        add(&row.pair.target, &name, status, &counts.join("\n"), row.seconds);
    }
    for found in &summary.findings {
        let status = match found.known {
            true => TestCaseStatus::skipped(),
            false => failed(NonSuccessKind::Failure, &found.summary),
        };
        add(
            &found.pair.target,
            &found.id,
            status,
            &format!("{}\n{}", found.path, found.message),
            0.0,
        );
    }
    for (index, problem) in summary.problems.iter().enumerate() {
        add(
            "problems",
            &format!("problem {}", index + 1),
            failed(NonSuccessKind::Error, &problem.message),
            "",
            0.0,
        );
    }
    let mut report = Report::new("bitparity");
    report.add_test_suite(suite);
    report.to_string().map_err(|error| Error(format!("cannot write JUnit XML: {error}")))
}
