//! Has someone's program read a file, beside LLVM.

use bitparity_cases::Target;
use bitparity_engine::baseline::finding_id;
use bitparity_engine::{Judge, Result, Setup, Verdict};
use bitparity_inspect::check::{NOT_EXAMINED, Problem, Report, Severity};
use bitparity_inspect::container::Part;
use bitparity_protocol::{Finding, Role, Strength};

use crate::given;

const RULE: &str = "implementation";

/// Adds a problem for each bitstream that the program reads otherwise than the setup's first oracle, and
/// for each on which the two could not be compared.
pub(super) fn check(
    setup: &Setup,
    judge: &mut Judge,
    parts: &[Part<'_>],
    report: &mut Report,
) -> Result<()> {
    let oracle = &setup.oracles[0];
    for part in parts {
        let within = if part.name.is_empty() { String::new() } else { format!("{}: ", part.name) };
        let (mut is_compared, mut reasons) = (false, Vec::new());
        let mut cases = given::cases(part);
        cases.retain(|(target, _)| target.has_files_read_by(judge.implementation()));
        for (target, case) in cases {
            match judge.check(&*case)?.verdict {
                Verdict::Agreed(Strength::Upstream) | Verdict::BothRejected => is_compared = true,
                Verdict::Agreed(_) => {
                    reasons.push("it does not know all that the program holds".into())
                }
                Verdict::Skipped(why) => reasons.push(why),
                Verdict::Finding(finding) if is_of_llvm(setup, target, &finding) => {
                    reasons.push(finding.summary)
                }
                Verdict::Finding(finding) => {
                    is_compared = true;
                    let is_expected = setup.baseline.expects(target, oracle, &finding);
                    let severity = if is_expected { Severity::Warning } else { Severity::Error };
                    let message = format!(
                        "{within}{} ({})",
                        finding.summary,
                        finding_id(target, oracle, &finding)
                    );
                    report.add(Problem::new(severity, RULE, None, message));
                }
            }
        }
        if !is_compared {
            let why =
                reasons.pop().unwrap_or("it declares no target that reads such a file".into());
            let message =
                format!("{within}the implementation was not compared with {oracle}: {why}");
            report.add(Problem::new(Severity::Error, NOT_EXAMINED, None, message));
        }
    }
    Ok(())
}

fn is_of_llvm(setup: &Setup, target: &Target, finding: &Finding) -> bool {
    finding.culprit == Some(Role::Oracle)
        || setup.known_as(target, &setup.oracles[0], finding).is_some()
}
