//! The little that a triple decides about a file: the wrapper, and COFF's linker options.
//!
//! The writer does not normalize a triple, so each part is known by its place alone.

pub(super) struct Triple<'a> {
    architecture: &'a str,
    system: &'a str,
    environment: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Coff,
    MachO,
    Other,
}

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
    ("bridgeos", 19),
];

const ABI_64: u32 = 1 << 24;

impl<'a> Triple<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut parts = text.splitn(4, '-');
        let [architecture, _, system, environment] = [(); 4].map(|()| parts.next().unwrap_or(""));
        Self { architecture, system, environment }
    }

    fn is_darwin(&self, major: u32) -> bool {
        DARWIN.iter().any(|&(system, from)| major >= from && self.system.starts_with(system))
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

    fn is_aarch64(&self) -> bool {
        matches!(self.architecture, "aarch64" | "arm64" | "arm64e" | "arm64ec")
            || matches!(self.architecture, "aarch64_32" | "arm64_32")
    }

    /// Little-endian ARM or Thumb.
    fn is_arm(&self) -> bool {
        let version =
            (self.architecture.strip_prefix("arm")).or(self.architecture.strip_prefix("thumb"));
        self.architecture == "xscale"
            || version.is_some_and(|v| v.is_empty() || (v.starts_with('v') && !v.ends_with("eb")))
    }

    fn format(&self, major: u32) -> Format {
        let named = |suffix| self.environment.ends_with(suffix);
        let may_be_coff = self.is_x86() || self.is_x86_64() || self.is_aarch64() || self.is_arm();
        if named("macho") {
            Format::MachO
        } else if ["xcoff", "elf", "goff", "wasm", "spirv"].into_iter().any(named) {
            Format::Other
        } else if named("coff")
            || (may_be_coff
                && (self.is_windows() || (major >= 18 && self.system.starts_with("uefi"))))
        {
            Format::Coff
        } else {
            Format::Other
        }
    }

    /// For a triple whose files get Apple's wrapper, the CPU type in it.
    pub(super) fn wrapper_cpu(&self, major: u32) -> Option<u32> {
        (self.is_darwin(major) || self.format(major) == Format::MachO).then(|| {
            match self.architecture {
                _ if self.is_x86() => 7,
                _ if self.is_x86_64() => 7 | ABI_64,
                _ if self.is_arm() => 12,
                "powerpc" | "powerpcspe" | "ppc" | "ppc32" => 18,
                "powerpc64" | "ppu" | "ppc64" => 18 | ABI_64,
                _ => u32::MAX,
            }
        })
    }

    pub(super) fn is_coff(&self, major: u32) -> bool {
        self.format(major) == Format::Coff
    }

    /// Windows with Microsoft's tools, which is what no environment means.
    pub(super) fn is_msvc(&self) -> bool {
        let others = ["gnu", "cygnus", "itanium", "eabi", "musl", "android", "coreclr"];
        self.is_windows() && !others.iter().any(|other| self.environment.starts_with(other))
    }

    /// MinGW or Cygwin.
    pub(super) fn is_gnu_windows(&self) -> bool {
        let plain_gnu = self.environment.strip_prefix("gnu").is_some_and(|rest| {
            !["abi", "eabi", "x32", "f32", "f64", "sf", "_ilp32", "t64"]
                .iter()
                .any(|kind| rest.starts_with(kind))
        });
        self.is_windows() && (plain_gnu || self.environment.starts_with("cygnus"))
    }
}
