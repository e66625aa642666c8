//! The parent's end: lists a library's blocks, and reads which of them workers have reached.

use std::path::{Path, PathBuf};

use bitparity_image::Image;

use crate::board::Board;
use crate::components::COMPONENTS;
use crate::survey::{Function, Survey};
use crate::traps::{IS_SUPPORTED, UNSUPPORTED};

/// The blocks of one library. Any number of workers may mark them, together or one after another.
pub struct Meter {
    functions: Vec<Function>,
    board: Board,
    /// For each block, whether [`news`](Self::news) has told of it.
    told: Vec<bool>,
    progress: u64,
}

/// How much of one component has run.
#[derive(Clone, Debug)]
pub struct Reached<'a> {
    /// `reader`, `writer`, `verifier` or `parser`.
    pub component: &'static str,
    /// How many blocks it has.
    pub blocks: usize,
    /// How many of them have run.
    pub reached: usize,
    /// The functions that have not run at all, each with its mangled name if the library has one.
    pub unreached: Vec<Option<&'a str>>,
}

impl Meter {
    /// For the libLLVM, or the program with LLVM in it, at this path.
    pub fn new(library: &Path) -> Result<Self, String> {
        if !IS_SUPPORTED {
            return Err(UNSUPPORTED.into());
        }
        let Survey { functions, blocks } = Survey::of(&Image::open(library)?)
            .map_err(|why| format!("{}: {why}", library.display()))?;
        let board = Board::create(&blocks)
            .map_err(|error| format!("cannot write to the temporary folder: {error}"))?;
        Ok(Self { functions, board, told: vec![false; blocks.len()], progress: 0 })
    }

    /// What a worker gives to [`arm`](crate::arm).
    pub fn board(&self) -> PathBuf {
        self.board.path()
    }

    /// How many blocks there are. Their indexes are the same in every meter of a library.
    pub fn blocks(&self) -> usize {
        self.told.len()
    }

    /// Tells the index of each block that was first reached since the last call.
    pub fn news(&mut self, mut tell: impl FnMut(usize)) {
        let progress = self.board.progress();
        if std::mem::replace(&mut self.progress, progress) == progress {
            return;
        }
        for (index, told) in self.told.iter_mut().enumerate() {
            if !*told && self.board.is_marked(index) {
                *told = true;
                tell(index);
            }
        }
    }

    /// How much of each component has run.
    pub fn reached(&self) -> [Reached<'_>; COMPONENTS.len()] {
        let mut all = COMPONENTS.map(|component| Reached {
            component: component.name,
            blocks: 0,
            reached: 0,
            unreached: Vec::new(),
        });
        for Function { component, name, blocks } in &self.functions {
            let reached = blocks.clone().filter(|&index| self.board.is_marked(index)).count();
            let total = &mut all[*component];
            total.blocks += blocks.len();
            total.reached += reached;
            // GCC moves a function's unlikely blocks out, under a name of their own.
            let is_piece = name.as_ref().is_some_and(|name| name.contains(".cold"));
            total.unreached.extend((reached == 0 && !is_piece).then_some(name.as_deref()));
        }
        all
    }
}
