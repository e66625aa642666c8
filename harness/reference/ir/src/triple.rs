//! The little that a triple decides about a file: the wrapper, the linker's options, and the runtime
//! library calls.
//!
//! The writer does not normalize a triple, so each part is known by its place alone.

use std::ops::RangeInclusive;

use crate::Release;
use crate::release::{MAIN, Rule};

pub(crate) struct Triple<'a> {
    release: Release,
    architecture: &'a str,
    system: &'a str,
    environment: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Coff,
    Elf,
    MachO,
    Other,
}

/// How an environment may end, to name a format, in the order of the table of runtime calls.
/// The first that fits counts.
const NAMED_FORMATS: [(&str, Format); 7] = [
    ("xcoff", Format::Other),
    ("coff", Format::Coff),
    ("elf", Format::Elf),
    ("goff", Format::Other),
    ("macho", Format::MachO),
    ("wasm", Format::Other),
    ("spirv", Format::Other),
];

/// Apple's systems, each with the first release that knows it.
const DARWIN: &[(&str, u32)] = &[
    ("darwin", 16),
    ("macos", 16),
    ("ios", 16),
    ("tvos", 16),
    ("watchos", 16),
    ("driverkit", 16),
    ("xros", 18),
    ("visionos", 18),
    ("bridgeos", 21),
];

/// How the environments other than `msvc` start, and the releases that know them.
const ENVIRONMENTS: [(RangeInclusive<u32>, &str); 7] = [
    (
        16..=MAIN,
        "gnu cygnus itanium eabi musl android coreclr code16 simulator macabi pixel vertex \
        geometry hull domain compute library raygeneration intersection anyhit closesthit miss \
        callable mesh amplification",
    ),
    (17..=MAIN, "ohos"),
    (19..=22, "opencl"),
    (19..=MAIN, "pauthtest"),
    (20..=MAIN, "llvm"),
    (21..=MAIN, "mlibc"),
    (22..=MAIN, "mtia rootsignature"),
];

/// How the names of the architectures start whose files are not COFF unless the triple says so.
const NEVER_COFF: &str = "aarch64_be amdgcn amdil arc avr bpf csky dxil hexagon hsail kalimba lanai \
    loongarch m68k mips msp430 nvptx powerpc ppc ppu r600 renderscript riscv s390x shave sparc spir \
    systemz tce ve wasm xcore xtensa";

const ABI_64: u32 = 1 << 24;

impl<'a> Triple<'a> {
    pub(crate) fn new(text: &'a str, release: Release) -> Self {
        let mut parts = text.splitn(4, '-');
        let [architecture, _, system, environment] = [(); 4].map(|()| parts.next().unwrap_or(""));
        Self { release, architecture, system, environment }
    }

    fn is_darwin(&self) -> bool {
        DARWIN
            .iter()
            .any(|&(system, from)| self.release.reaches(from) && self.system.starts_with(system))
    }

    fn is_windows(&self) -> bool {
        self.system.starts_with("windows") || self.system.starts_with("win32")
    }

    fn is_x86(&self) -> bool {
        matches!(self.architecture.as_bytes(), [b'i', b'3'..=b'9', b'8', b'6'])
    }

    fn is_x86_64(&self) -> bool {
        matches!(self.architecture, "x86_64" | "amd64" | "x86_64h")
    }

    /// An architecture that LLVM does not know counts as one that Windows runs on.
    fn may_be_coff(&self) -> bool {
        let name = self.architecture;
        let is_big_arm =
            (name.starts_with("arm") || name.starts_with("thumb")) && name.contains("eb");
        (self.release.has(Rule::MipsCoff) && name == "mipsel" && self.is_windows())
            || !(is_big_arm || NEVER_COFF.split(' ').any(|start| name.starts_with(start)))
    }

    /// Little-endian ARM or Thumb.
    fn is_arm(&self) -> bool {
        let version =
            (self.architecture.strip_prefix("arm")).or(self.architecture.strip_prefix("thumb"));
        self.architecture == "xscale"
            || version.is_some_and(|v| v.is_empty() || (v.starts_with('v') && !v.ends_with("eb")))
    }

    /// Where the triple names none, it is worked out only as far as the writer needs.
    fn format(&self) -> Format {
        if let Some(place) = self.named_format() {
            NAMED_FORMATS[place].1
        } else if self.may_be_coff()
            && (self.is_windows()
                || (self.release.has(Rule::UefiIsCoff) && self.system.starts_with("uefi")))
        {
            Format::Coff
        } else if (self.is_darwin()
            && (self.may_be_coff() || matches!(self.family(), "powerpc" | "powerpc64")))
            || (self.system.starts_with("aix") && matches!(self.family(), "powerpc" | "powerpc64"))
            || (self.system.starts_with("zos") && self.family() == "s390x")
            || ["wasm", "spirv", "dxil"].iter().any(|name| self.architecture.starts_with(name))
        {
            Format::Other
        } else {
            Format::Elf
        }
    }

    /// For a triple whose files get Apple's wrapper, the CPU type in it.
    pub(crate) fn wrapper_cpu(&self) -> Option<u32> {
        (self.is_darwin() || self.format() == Format::MachO).then(|| match self.architecture {
            _ if self.is_x86() => 7,
            _ if self.is_x86_64() => 7 | ABI_64,
            _ if self.is_arm() => 12,
            "powerpc" | "powerpcspe" | "ppc" | "ppc32" => 18,
            "powerpc64" | "ppu" | "ppc64" => 18 | ABI_64,
            _ => u32::MAX,
        })
    }

    /// Code generation for 32-bit x86 ELF may name the global offset table, so it gets a symbol.
    pub(crate) fn names_offset_table(&self) -> bool {
        self.release.has(Rule::OffsetTableSymbol) && self.is_x86() && self.format() == Format::Elf
    }

    pub(crate) fn is_elf(&self) -> bool {
        self.format() == Format::Elf
    }

    /// The name that the table of runtime calls has for its architecture.
    pub(crate) fn family(&self) -> &str {
        let name = self.architecture;
        let is_big = name.contains("eb");
        match name {
            _ if self.is_x86() => "i386",
            _ if self.is_x86_64() => "x86_64",
            "arm64" | "arm64e" => "aarch64",
            "arm64_32" => "aarch64_32",
            "arm64ec" | "armv7k" => name,
            "thumbv7k" => "armv7k",
            "ppc" | "ppc32" | "powerpcspe" => "powerpc",
            "ppc64" | "ppu" => "powerpc64",
            "ppcle" | "ppc32le" => "powerpcle",
            _ if name.starts_with("mips") => {
                let is_wide = name.contains("64") || name.contains("n32");
                [["mips", "mipsel"], ["mips64", "mips64el"]][usize::from(is_wide)]
                    [usize::from(name.ends_with("el"))]
            }
            "ppc64le" => "powerpc64le",
            "systemz" => "s390x",
            "sparc64" => "sparcv9",
            "bpfel" | "bpfeb" => "bpf",
            _ if name.starts_with("arm") || name == "xscale" => {
                ["arm", "armeb"][usize::from(is_big)]
            }
            _ if name.starts_with("thumb") => ["thumb", "thumbeb"][usize::from(is_big)],
            _ => ["spirv32", "spirv64", "spirv", "dxil"]
                .into_iter()
                .find(|own| name.starts_with(own))
                .unwrap_or(name),
        }
    }

    /// Whether it has a system of that table: a name, and perhaps a least version.
    pub(crate) fn is_on(&self, system: &str) -> bool {
        let [(name, least), (own, version)] = [system, self.system].map(|system| {
            let at =
                system.find(|c: char| c.is_ascii_digit()).filter(|_| !system.starts_with("ps"));
            let (name, version) = system.split_at(at.unwrap_or(system.len()));
            let name = [
                ("macos", "macosx"),
                ("win", "windows"),
                ("none", "unknown"),
                ("", "unknown"),
                ("wasip", "wasi"),
                ("visionos", "xros"),
            ]
            .into_iter()
            .find_map(|(other, usual)| (name == other).then_some(usual))
            .unwrap_or(name);
            (name, version.split('.').filter_map(|part| part.parse().ok()).collect::<Vec<u32>>())
        });
        name == own && least <= version
    }

    /// The same for an environment of that table.
    pub(crate) fn is_in(&self, environment: &str) -> bool {
        match environment {
            "coreclr" => self.has_other_environment(),
            "android9" => self.environment.strip_prefix("android").is_some_and(|version| {
                let major = version.split(['.', '-']).next().and_then(|major| major.parse().ok());
                major >= Some(9_u32)
            }),
            _ => self.environment.starts_with(environment),
        }
    }

    /// The place in [`NAMED_FORMATS`] of the format that it spells out.
    pub(crate) fn named_format(&self) -> Option<usize> {
        NAMED_FORMATS.iter().position(|(end, _)| self.environment.ends_with(end))
    }

    /// Whether its release knows its environment, and that is not `msvc`.
    fn has_other_environment(&self) -> bool {
        ENVIRONMENTS.iter().any(|(majors, names)| {
            self.release.within(majors)
                && names.split(' ').any(|name| self.environment.starts_with(name))
        })
    }

    pub(crate) fn is_coff(&self) -> bool {
        self.format() == Format::Coff
    }

    /// Windows with Microsoft's tools, which is what no environment means; or UEFI.
    pub(crate) fn is_msvc(&self) -> bool {
        (self.release.has(Rule::UefiIsMsvc) && self.system.starts_with("uefi"))
            || (self.is_windows() && !self.has_other_environment())
    }

    /// MinGW or Cygwin.
    pub(crate) fn is_gnu_windows(&self) -> bool {
        let plain_gnu = self.environment.strip_prefix("gnu").is_some_and(|rest| {
            (!self.release.has(Rule::Time64Environments) || !rest.starts_with("t64"))
                && !["abi", "eabi", "x32", "f32", "f64", "sf", "_ilp32"]
                    .iter()
                    .any(|kind| rest.starts_with(kind))
        });
        self.is_windows() && (plain_gnu || self.environment.starts_with("cygnus"))
    }
}
