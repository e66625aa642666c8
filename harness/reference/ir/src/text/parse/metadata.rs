//! Metadata, other than the fields of debug nodes.

use super::state::{Listed, Parser};
use crate::Text;
use crate::module::{
    Attachment, List, Metadata, MetadataId, MetadataTable, NamedMetadata, Node, NodeKind, Origin,
};
use crate::text::error::{ParseErrorKind, Parsed, at, broken};
use crate::text::lex::Token;

impl Parser<'_> {
    pub(super) fn string(&mut self, text: Text) -> MetadataId {
        *self
            .names
            .strings
            .entry(text)
            .or_insert_with_key(|text| self.module.metadata.add_string(text))
    }

    /// The node with the number at hand, and the byte of its first use until it is defined.
    fn numbered(&mut self) -> Parsed<&mut (MetadataId, Option<usize>)> {
        let (start, number) =
            (self.start() - 1, self.lexer().number("the number of a node, a string or `{`")?);
        Ok(self
            .names
            .nodes
            .entry(number)
            .or_insert_with(|| (self.module.metadata.add_tuple(&[], false), Some(start))))
    }

    /// `!0 = ...`.
    pub(super) fn node_definition(&mut self) -> Parsed<()> {
        let (start, origin) = (self.start(), self.origin());
        self.lexer().advance()?;
        let name = format!("!{}", self.lexer().text_at_hand());
        let (id, awaited) = self.numbered()?;
        let id = awaited
            .take()
            .map(|_| *id)
            .ok_or_else(|| at(start, ParseErrorKind::Redefined(name)))?;
        self.lexer().expect("`=`")?;
        let distinct = self.lexer().eat("distinct")?;
        self.module.metadata.all[id] = Metadata::Node(self.spelled_node(distinct)?);
        self.module.metadata.origins[id] = origin;
        self.names.definitions.push((id, self.module.metadata.len()));
        Ok(())
    }

    /// `!name = !{...}`.
    pub(super) fn named_metadata(&mut self, name: Text) -> Parsed<()> {
        self.lexer().advance()?;
        ["`=`", "`!`", "`{`"].into_iter().try_for_each(|word| self.lexer().expect(word))?;
        let mut operands = Vec::new();
        while self.lexer().has_item(operands.is_empty(), "`}`")? {
            operands.push(self.node()?);
        }
        let all = &mut self.module.named_metadata;
        let index = *self.names.named_metadata.entry(name).or_insert_with_key(|name| {
            all.push(NamedMetadata {
                name: name.clone(),
                operands: Vec::new(),
                origin: Default::default(),
            });
            all.len() - 1
        });
        all[index].operands.extend(operands);
        Ok(())
    }

    /// `!0`, or a node that is spelled out.
    pub(super) fn node(&mut self) -> Parsed<MetadataId> {
        if self.lexer().is("!") && !self.lexer().next_is("{") {
            self.lexer().advance()?;
            return self.numbered().map(|&mut (id, _)| id);
        }
        let (origin, outer) = (self.origin(), self.syntax.descend()?);
        let node = self.spelled_node(false)?;
        self.syntax.depth = outer;
        Ok(self.module.metadata.push(Metadata::Node(node), origin))
    }

    fn spelled_node(&mut self, distinct: bool) -> Parsed<Node> {
        let (start, release) = (self.start(), self.release());
        let (kind, cells) = if let Token::Metadata(word) = &self.lexer().token {
            let kind = NodeKind::ALL
                .iter()
                .copied()
                .find(|kind| *word == kind.word() && kind.is_in(release));
            let kind = self.lexer().require(kind, "a kind of node that this release has")?;
            (kind, self.fields(kind)?)
        } else {
            self.lexer().expect("`!`")?;
            (NodeKind::Tuple, self.operand_list()?)
        };
        if !distinct && matches!(kind, NodeKind::CompileUnit | NodeKind::AssignId) {
            return Err(broken(
                start,
                "metadata",
                format!("a `{}` must be `distinct`", kind.word()),
            ));
        }
        Ok(Node { kind, distinct, cells: List::new(&mut self.module.metadata.cells, &cells) })
    }

    /// The cells of `{...}`.
    pub(super) fn operand_list(&mut self) -> Parsed<Vec<u32>> {
        let mut cells = Vec::new();
        self.lexer().expect("`{`")?;
        while self.lexer().has_item(cells.is_empty(), "`}`")? {
            cells.push(MetadataTable::cell(self.metadata_operand()?));
        }
        Ok(cells)
    }

    /// An operand of a node, which may be `null`.
    pub(super) fn metadata_operand(&mut self) -> Parsed<Option<MetadataId>> {
        let start = self.start();
        match (!self.lexer().eat("null")?).then(|| self.local_metadata()).transpose()? {
            Some(id) if self.module.is_local_metadata(id) => Err(broken(
                start,
                "local-metadata",
                "a node cannot hold an argument, an instruction or a list of them",
            )),
            operand => Ok(operand),
        }
    }

    /// Any metadata.
    pub(super) fn local_metadata(&mut self) -> Parsed<MetadataId> {
        match &self.syntax.lexer.token {
            Token::Metadata(word) if *word == "DIArgList" => {
                let mut cells = Vec::new();
                self.lexer().advance()?;
                self.lexer().expect("`(`")?;
                while self.lexer().has_item(cells.is_empty(), "`)`")? {
                    cells.push(MetadataTable::cell(Some(self.value_as_metadata()?)));
                }
                let table = &mut self.module.metadata;
                let list = Metadata::Arguments(List::new(&mut table.cells, &cells));
                Ok(table.push(list, Origin::default()))
            }
            Token::Word("!") if matches!(self.syntax.lexer.peek(), Token::String(_)) => {
                self.lexer().advance()?;
                self.lexer().quoted().map(|text| self.string(text))
            }
            Token::Word("!") | Token::Metadata(_) => self.node(),
            _ => self.value_as_metadata(),
        }
    }

    fn value_as_metadata(&mut self) -> Parsed<MetadataId> {
        let (start, ty) = (self.start(), self.ty()?);
        if [self.module.common.metadata, self.module.common.label].contains(&ty) {
            return Err(broken(start, "metadata", "metadata holds no value of this type"));
        }
        let value = self.value(ty)?;
        Ok(self.module.metadata.add_value(value))
    }

    /// `!kind !0`.
    pub(super) fn attachment(&mut self) -> Parsed<Attachment> {
        let name =
            if let Token::Metadata(name) = &self.lexer().token { Some(name.clone()) } else { None };
        let name = self.lexer().require(name, "an attachment, such as `!dbg !0`")?;
        Ok(Attachment { kind: self.listed(Listed::MetadataKind, name), node: self.node()? })
    }

    /// Any number of them, with nothing between.
    pub(super) fn attachments(&mut self) -> Parsed<Vec<Attachment>> {
        let mut all = Vec::new();
        while matches!(self.lexer().token, Token::Metadata(_)) {
            all.push(self.attachment()?);
        }
        Ok(all)
    }
}
