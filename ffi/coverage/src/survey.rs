//! The functions and blocks of a library's components, from its file.

use std::collections::HashMap;
use std::ops::Range;

use bitparity_image::Image;

use crate::board::Block;
use crate::components::{self, COMPONENTS, Sign};
use crate::{blocks, frames};

pub(crate) struct Survey {
    pub(crate) functions: Vec<Function>,
    /// In the order of their addresses.
    pub(crate) blocks: Vec<Block>,
}

pub(crate) struct Function {
    /// Its index in [`COMPONENTS`].
    pub(crate) component: usize,
    /// Mangled.
    pub(crate) name: Option<String>,
    /// Among the survey's.
    pub(crate) blocks: Range<usize>,
}

impl Survey {
    pub(crate) fn of(image: &Image) -> Result<Self, String> {
        let (text_start, text) = image.section(".text").ok_or("it has no section .text")?;
        let code = |bounds: &Range<u64>| {
            let offset = |address: u64| usize::try_from(address.checked_sub(text_start)?).ok();
            text.get(offset(bounds.start)?..offset(bounds.end)?)
        };
        let is_stripped = image.is_stripped();
        let symbols: HashMap<_, _> =
            image.functions().into_iter().map(|symbol| (symbol.address, symbol)).collect();
        let sign = |bounds: &Range<u64>| {
            symbols.get(&bounds.start).map_or(Sign::Silent, |symbol| Sign::of(symbol, is_stripped))
        };

        let all = frames::bounds(image)?;
        let owners = components::owners(&all.iter().map(sign).collect::<Vec<_>>(), is_stripped);
        let owned = all.iter().zip(owners);
        let owned: Vec<_> =
            owned.filter_map(|(bounds, owner)| Some((bounds, code(bounds)?, owner?))).collect();
        let starts = blocks::starts(owned.iter().map(|&(bounds, code, _)| (bounds.start, code)));

        let index = |address| starts.partition_point(|&start| start < address);
        let functions = owned.iter().map(|&(bounds, _, component)| Function {
            component,
            name: symbols.get(&bounds.start).map(|symbol| symbol.name.into()),
            blocks: index(bounds.start)..index(bounds.end),
        });
        let functions: Vec<_> = functions.filter(|function| !function.blocks.is_empty()).collect();
        for (at, component) in COMPONENTS.iter().enumerate() {
            if functions.iter().all(|function| function.component != at) {
                return Err(format!(
                    "none of its symbols shows where LLVM's {} is",
                    component.name
                ));
            }
        }
        let block = |&address: &u64| Block { address, byte: text[(address - text_start) as usize] };
        Ok(Self { functions, blocks: starts.iter().map(block).collect() })
    }
}
