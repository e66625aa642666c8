//! Reads the output of `llvm-tblgen --print-records`, which takes a fifth of the time of its JSON.

use std::collections::BTreeMap;

pub(crate) struct Records<'t> {
    /// Each class, with its superclasses as one text.
    pub(crate) classes: Vec<(&'t str, &'t str)>,
    pub(crate) defs: BTreeMap<&'t str, Record<'t>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'t> {
    pub(crate) name: &'t str,
    superclasses: &'t str,
    /// One `  type name = value;` a line.
    fields: &'t str,
}

impl<'t> Records<'t> {
    pub(crate) fn parse(text: &'t str) -> Self {
        let mut records = Self { classes: Vec::new(), defs: BTreeMap::new() };
        for block in text.split("\n}\n") {
            // A heading of dashes stands before the first class and the first def.
            let block = if block.starts_with('-') { after_line(block) } else { block };
            let (header, fields) = (block.lines().next().unwrap_or_default(), after_line(block));
            let superclasses = header.rsplit_once("// ").map_or("", |(_, list)| list);
            match header.split([' ', '<']).take(2).collect::<Vec<_>>()[..] {
                ["class", name] => records.classes.push((name, superclasses)),
                ["def", name] => {
                    records.defs.insert(name, Record { name, superclasses, fields });
                }
                _ => {}
            }
        }
        records
    }

    pub(crate) fn get(&self, name: &str) -> Result<Record<'t>, String> {
        self.defs.get(name).copied().ok_or_else(|| format!("TableGen has no record {name}"))
    }

    pub(crate) fn of_class(&self, class: &str) -> impl Iterator<Item = Record<'t>> {
        self.defs.values().copied().filter(move |record| record.is(class))
    }
}

fn after_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

impl<'t> Record<'t> {
    pub(crate) fn is(self, class: &str) -> bool {
        self.superclasses.split(' ').any(|superclass| superclass == class)
    }

    /// A field's value; a string without its quotes.
    pub(crate) fn field(self, name: &str) -> Result<&'t str, String> {
        let value = self.fields.lines().find_map(|line| {
            let (declaration, value) = line.split_once(" = ")?;
            (declaration.rsplit(' ').next() == Some(name)).then_some(value)
        });
        let value = value.ok_or_else(|| format!("the record {} has no field {name}", self.name))?;
        Ok(value.trim_end_matches(';').trim_matches('"'))
    }

    pub(crate) fn number<N: std::str::FromStr>(self, name: &str) -> Result<N, String> {
        self.field(name)?.parse().map_err(|_| format!("{name} of {} is out of range", self.name))
    }

    /// The names in a list of records.
    pub(crate) fn list(
        self,
        name: &str,
    ) -> Result<impl Iterator<Item = &'t str> + use<'t>, String> {
        Ok(self.field(name)?.split(['[', ']', ',', ' ']).filter(|name| !name.is_empty()))
    }
}
