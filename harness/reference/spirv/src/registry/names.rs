//! Types by the names that OpenCL C and the SPIR-V translator give them.

use bitparity_ir::{Type, TypeId};
use spirv::{AccessQualifier, Dim, StorageClass};

use super::Registry;
use crate::error::{Result, ensure};
use crate::{Id, Rule, limits};

const SCALARS: [(&str, Type); 18] = [
    ("void", Type::Void),
    ("bool", Type::Integer(1)),
    ("char", Type::Integer(8)),
    ("signed char", Type::Integer(8)),
    ("unsigned char", Type::Integer(8)),
    ("uchar", Type::Integer(8)),
    ("short", Type::Integer(16)),
    ("unsigned short", Type::Integer(16)),
    ("ushort", Type::Integer(16)),
    ("int", Type::Integer(32)),
    ("unsigned int", Type::Integer(32)),
    ("uint", Type::Integer(32)),
    ("long", Type::Integer(64)),
    ("unsigned long", Type::Integer(64)),
    ("ulong", Type::Integer(64)),
    ("half", Type::Half),
    ("float", Type::Float),
    ("double", Type::Double),
];

const HANDLES: [(&str, &str); 5] = [
    ("event", "Event"),
    ("clk_event", "DeviceEvent"),
    ("queue", "Queue"),
    ("reserve_id", "ReserveId"),
    ("sampler", "Sampler"),
];

impl Registry {
    /// The type with a builtin's name, such as `uint4`, `float*`, `image2d_t`, `opencl.pipe_wo_t` or
    /// `spirv.Image._void_1_0_0_0_0_0_0`. A `*` points into `class`; an image or a pipe whose name
    /// has no access qualifier gets `access`.
    pub fn by_name(
        &mut self,
        name: &str,
        class: StorageClass,
        access: AccessQualifier,
    ) -> Result<Id> {
        let base = name.trim_end_matches(['*', ' ']);
        let stars = name[base.len()..].matches('*').count();
        ensure!(stars <= limits::DEPTH, Limit, "pointers nest deeper than {}", limits::DEPTH);
        let unknown = || Rule::NoSuchType.error("no builtin type has this name");
        let ty = match self.named(base.trim_start(), access).ok_or_else(unknown)? {
            Type::Void if stars > 0 => Type::Integer(8),
            ty => ty,
        };
        let ty = self.intern(ty)?;
        self.attempt(|registry| {
            let first = if stars == 0 { registry.lower(ty) } else { registry.pointer(ty, class) }?;
            (1..stars).try_fold(first, |pointee, _| registry.module.pointer(class, pointee))
        })
    }

    fn named(&mut self, name: &str, access: AccessQualifier) -> Option<Type> {
        if let Some(name) = name.strip_prefix("spirv.") {
            return self.translated(name);
        }
        let bare = name.strip_prefix("opencl.").unwrap_or(name);
        if let Some(handle) = bare.strip_suffix("_t") {
            return self.handle(handle, access);
        }
        let element = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match &name[element.len()..] {
            "" => scalar(name),
            count => {
                let element = self.intern(scalar(element)?).ok()?;
                Some(Type::Vector { count: count.parse().ok()?, element, scalable: false })
            }
        }
    }

    /// `Pipe._1`, or `Image._float_1_0_0_0_0_0_0`.
    fn translated(&mut self, name: &str) -> Option<Type> {
        let Some((base, parameters)) = name.split_once("._") else {
            return Some(builtin(name, None, Vec::new()));
        };
        let mut parameters = parameters.split('_').peekable();
        let ty = match parameters.next_if(|first| first.parse::<u32>().is_err()) {
            Some(first) => Some(self.intern(scalar(first)?).ok()?),
            None => None,
        };
        Some(builtin(
            base,
            ty,
            parameters.map(|number| number.parse().ok()).collect::<Option<_>>()?,
        ))
    }

    /// `event`, `pipe_ro`, or `image2d_array_depth_wo`.
    fn handle(&mut self, name: &str, access: AccessQualifier) -> Option<Type> {
        if let Some((_, handle)) = HANDLES.iter().find(|(known, _)| *known == name) {
            return Some(builtin(handle, None, Vec::new()));
        }
        let suffixed = ["_ro", "_wo", "_rw"]
            .iter()
            .zip(0..)
            .find_map(|(suffix, access)| Some((name.strip_suffix(suffix)?, access)));
        let (name, access) = suffixed.unwrap_or((name, access as u32));
        let (dim, variant) = match name {
            "pipe" => return Some(builtin("Pipe", None, vec![access])),
            "image1d" | "image1d_array" => (Dim::Dim1D, name),
            "image1d_buffer" => (Dim::DimBuffer, ""),
            "image3d" => (Dim::Dim3D, ""),
            _ => {
                let variant = name.strip_prefix("image2d")?;
                let parts = ["_array", "_msaa", "_depth"];
                let rest = parts
                    .iter()
                    .fold(variant, |rest, part| rest.strip_prefix(part).unwrap_or(rest));
                rest.is_empty().then_some((Dim::Dim2D, variant))?
            }
        };
        let [depth, arrayed, multisampled] =
            ["depth", "array", "msaa"].map(|part| variant.contains(part).into());
        let void = self.intern(Type::Void).ok()?;
        Some(builtin(
            "Image",
            Some(void),
            vec![dim as u32, depth, arrayed, multisampled, 0, 0, access],
        ))
    }
}

fn scalar(name: &str) -> Option<Type> {
    SCALARS.into_iter().find_map(|(known, ty)| (known == name).then_some(ty))
}

fn builtin(name: &str, ty: Option<TypeId>, integers: Vec<u32>) -> Type {
    Type::Target { name: format!("spirv.{name}").into(), types: ty.into_iter().collect(), integers }
}
