//! The little that a triple decides about a file: the wrapper, and COFF's linker options.
//!
//! The writer does not normalize a triple, so each part is known by its place alone.

pub(super) struct Triple<'a> {
    /// The release that reads it.
    major: u32,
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
    ("bridgeos", 22),
];

/// How the environments other than `msvc` start, and the first of 16, 19 and 22 that knows them.
const ENVIRONMENTS: [(u32, &str); 3] = [
    (
        16,
        "gnu cygnus itanium eabi musl android coreclr code16 simulator macabi pixel vertex \
        geometry hull domain compute library raygeneration intersection anyhit closesthit miss \
        callable mesh amplification",
    ),
    (19, "opencl ohos pauthtest"),
    (22, "llvm mlibc mtia rootsignature"),
];

/// How the names of the architectures start whose files are not COFF unless the triple says so.
const NEVER_COFF: &str = "aarch64_be amdgcn amdil arc avr bpf csky dxil hexagon hsail kalimba lanai \
    loongarch m68k mips msp430 nvptx powerpc ppc ppu r600 renderscript riscv s390x shave sparc spir \
    systemz tce ve wasm xcore xtensa";

const ABI_64: u32 = 1 << 24;

impl<'a> Triple<'a> {
    pub(super) fn new(text: &'a str, major: u32) -> Self {
        let mut parts = text.splitn(4, '-');
        let [architecture, _, system, environment] = [(); 4].map(|()| parts.next().unwrap_or(""));
        Self { major, architecture, system, environment }
    }

    fn is_darwin(&self) -> bool {
        DARWIN.iter().any(|&(system, from)| self.major >= from && self.system.starts_with(system))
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
        (self.major >= 22 && name == "mipsel" && self.is_windows())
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
        let named = |suffix| self.environment.ends_with(suffix);

        if named("macho") {
            Format::MachO
        } else if named("elf") {
            Format::Elf
        } else if ["xcoff", "goff", "wasm", "spirv"].into_iter().any(named) {
            Format::Other
        } else if named("coff")
            || (self.may_be_coff()
                && (self.is_windows() || (self.major >= 18 && self.system.starts_with("uefi"))))
        {
            Format::Coff
        } else if self.is_x86() && !self.is_darwin() {
            Format::Elf
        } else {
            Format::Other
        }
    }

    /// For a triple whose files get Apple's wrapper, the CPU type in it.
    pub(super) fn wrapper_cpu(&self) -> Option<u32> {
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
    pub(super) fn names_offset_table(&self) -> bool {
        self.major >= 19 && self.is_x86() && self.format() == Format::Elf
    }

    pub(super) fn is_coff(&self) -> bool {
        self.format() == Format::Coff
    }

    /// Windows with Microsoft's tools, which is what no environment means; or UEFI.
    pub(super) fn is_msvc(&self) -> bool {
        let is_other = |&(since, names): &(u32, &str)| {
            self.major >= since && names.split(' ').any(|name| self.environment.starts_with(name))
        };
        (self.major >= 22 && self.system.starts_with("uefi"))
            || (self.is_windows() && !ENVIRONMENTS.iter().any(is_other))
    }

    /// MinGW or Cygwin.
    pub(super) fn is_gnu_windows(&self) -> bool {
        let plain_gnu = self.environment.strip_prefix("gnu").is_some_and(|rest| {
            (self.major == 16 || !rest.starts_with("t64"))
                && !["abi", "eabi", "x32", "f32", "f64", "sf", "_ilp32"]
                    .iter()
                    .any(|kind| rest.starts_with(kind))
        });
        self.is_windows() && (plain_gnu || self.environment.starts_with("cygnus"))
    }
}
