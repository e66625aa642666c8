//! One type, for a person.

use bitparity_engine::Result;
use bitparity_ir::{Layout, Layouts, Reason, Type, TypeId, Types};

use super::facts::Facts;
use crate::output;

/// Inner structs are opened until a drawing has this many rows: shared ones could make billions.
const MAX_ROWS: usize = 200;
/// The largest struct that gets a map of its bytes.
const MAX_MAP: u64 = 64;

pub(super) fn draw(facts: &Facts, id: TypeId, types: &Types, layouts: &mut Layouts) -> Result<()> {
    output::line("")?;
    output::line(&facts.text)?;
    let mut rows = Vec::new();
    let mut row = |name: &str, value: String| rows.push(vec![format!("  {name}"), value]);
    if let Some(why) = &facts.unsized_because {
        row("unsized", why.clone());
    }
    if let Some(sizes) = &facts.sizes {
        let (bits, store, alloc) = (sizes.bits, sizes.store_bytes, sizes.alloc_bytes);
        let vscale = if sizes.scalable { ", each times vscale" } else { "" };
        row("size", format!("{alloc} bytes allocated, {store} stored, {bits} bits{vscale}"));
        row("alignment", format!("{}, from {}", sizes.abi_align, sizes.abi_align_by));
        row("preferred", format!("{}, from {}", sizes.pref_align, sizes.pref_align_by));
        sizes.index_bits.inspect(|bits| row("index", format!("{bits} bits")));
    }
    if let Some(target) = &facts.target {
        row("layout type", target.layout_type.clone());
        row("properties", types.properties(id).unwrap_or_default().to_string());
    }
    let mut drawing = Drawing { types, layouts, rows: Vec::new() };
    if let (Type::Struct { fields, .. }, Ok(layout)) = (&types[id], drawing.layouts.of(id)) {
        if (1..=MAX_MAP).contains(&layout.alloc_bytes) {
            row("bytes", drawing.map(fields, &layout));
        }
        drawing.fields(id, &layout, 0, 0);
    }
    output::table(rows)?;
    if drawing.rows.is_empty() {
        return Ok(());
    }
    output::line("")?;
    let heading = ["  offset", "size", "field", "alignment"].map(String::from).to_vec();
    output::table([heading].into_iter().chain(drawing.rows))
}

struct Drawing<'a, 'l> {
    types: &'a Types,
    layouts: &'a mut Layouts<'l>,
    rows: Vec<Vec<String>>,
}

impl Drawing<'_, '_> {
    fn field(&mut self, id: TypeId) -> Layout {
        self.layouts.of(id).expect("the fields of a sized struct are sized")
    }

    /// Each byte as the number of its field, or a dot for padding.
    fn map(&mut self, fields: &[TypeId], record: &Layout) -> String {
        let mut bytes = vec!['.'; record.alloc_bytes as usize];
        for (index, (&id, &offset)) in fields.iter().zip(&*record.offsets).enumerate() {
            let digit = char::from_digit(index as u32 % 36, 36).expect("it is below the radix");
            bytes[offset as usize..][..self.field(id).store_bytes as usize].fill(digit);
        }
        bytes.chunks(8).map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    /// The rows of a struct that starts at byte `base` of the outermost one.
    fn fields(&mut self, id: TypeId, record: &Layout, base: u64, depth: usize) {
        let Type::Struct { fields, packed, .. } = &self.types[id] else { return };
        let (indent, mut end) = ("  ".repeat(depth), 0);
        let row = |offset: u64, size: u64, what: &str| {
            vec![format!("  {}", base + offset), size.to_string(), format!("{indent}{what}")]
        };
        let padding = |from: u64, to: u64| {
            (from < to).then(|| [row(from, to - from, "(padding)"), vec![String::new()]].concat())
        };
        for (&id, &offset) in fields.iter().zip(&*record.offsets) {
            let field = self.field(id);
            self.rows.extend(padding(end, offset));
            let alignment = match packed {
                true => format!("1, from {}", Reason::Packed),
                false => format!("{}, from {}", field.abi.bytes, field.abi.reason),
            };
            let cells = row(offset, field.store_bytes, &self.types.brief(id));
            self.rows.push([cells, vec![alignment]].concat());
            if self.rows.len() + field.offsets.len() < MAX_ROWS {
                self.fields(id, &field, base + offset, depth + 1);
            }
            end = offset + field.store_bytes;
        }
        // What an inner struct is allocated beyond its size is the outer one's padding.
        self.rows
            .extend(padding(end, if depth == 0 { record.alloc_bytes } else { record.store_bytes }));
    }
}
