//! `#include`, preludes and `#pragma once`.
//!
//! A file is read and spliced once, but each inclusion has spans of its own, so that a diagnostic
//! knows how it was reached, and counts toward the limit on source size.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::{Preprocessor, Result, Stop};
use crate::diagnostic::{Code, quote};
use crate::lexer::Lexer;
use crate::source::{Inclusion, Span, Splices};
use crate::token::{Symbol, Token, TokenKind, sym};
use crate::{Resolver, Source, normalize_path};

/// What a look for a file counts as having read, so that empty and absent ones are bounded too.
const BYTES_PER_SEARCH: usize = 16;

const C_HEADERS: [&str; 5] = ["math.h", "stdio.h", "stdlib.h", "stdint.h", "string.h"];

/// Folders that the diagnostic for a missing file names.
const SHOWN_FOLDERS: usize = 6;

/// The files that have been read, and those that are open.
pub(super) struct Includes<'a> {
    texts: &'a Arena<String>,
    /// The first is the program.
    files: Vec<File<'a>>,
    by_path: FxHashMap<PathBuf, Option<usize>>,
    /// Files by their identity. The first of each holds what is known of all.
    originals: FxHashMap<PathBuf, usize>,
    /// Outermost first, without the program.
    open: Vec<Open<'a>>,
    preludes_begun: usize,
    /// Bytes of source so far.
    size: usize,
    bytes_read: usize,
}

struct File<'a> {
    path: PathBuf,
    source: Source,
    text: &'a str,
    splices: Arc<Splices>,
    original: usize,
    is_once: bool,
    /// The macro of an `#ifndef` that is around all of it.
    guard: Option<Symbol>,
}

struct Open<'a> {
    file: usize,
    /// Where to go on at its end.
    includer: Lexer<'a>,
    /// The conditionals that were open at its start.
    conditionals: usize,
    /// The macro of the `#ifndef` that it starts with, until that group ends.
    guard: Option<Symbol>,
    is_prelude: bool,
}

/// The operand of `#include`.
pub(super) struct Header {
    name: String,
    /// It is in `<>`, and so is not looked for beside the including file.
    is_angled: bool,
}

impl<'a> Includes<'a> {
    pub fn new(texts: &'a Arena<String>, size: usize) -> Self {
        Self {
            texts,
            files: Vec::new(),
            by_path: FxHashMap::default(),
            originals: FxHashMap::default(),
            open: Vec::new(),
            preludes_begun: 0,
            size,
            bytes_read: 0,
        }
    }

    /// How many conditionals belong to the files that include this one.
    pub fn outer_conditionals(&self) -> usize {
        self.open.last().map_or(0, |open| open.conditionals)
    }

    fn current(&self) -> usize {
        self.open.last().map_or(0, |open| open.file)
    }

    fn add(&mut self, path: &Path, source: Source, resolver: &dyn Resolver) -> usize {
        let identity = resolver.identity(path);
        let identity = identity.unwrap_or_else(|| normalize_path(path));
        let (text, splices) = Splices::apply(source.text());
        let text = self.texts.alloc(text.into_owned());
        self.files.push(File {
            path: path.to_owned(),
            text,
            splices: Arc::new(splices),
            source,
            original: *self.originals.entry(identity).or_insert(self.files.len()),
            is_once: false,
            guard: None,
        });
        self.files.len() - 1
    }
}

impl<'a> Preprocessor<'a> {
    /// Makes the program known as a file, since it may be included too, and opens the first prelude.
    pub(super) fn begin_files(&mut self, source: &Source) -> Result {
        if let Some(resolver) = self.resolver() {
            let mut path = PathBuf::from(source.name());
            if self.options.like_a_driver {
                path = "<program>".into();
            }
            self.includes.add(&path, source.clone(), resolver);
            self.includes.by_path.insert(path, Some(0));
        }
        self.next_prelude()
    }

    fn resolver(&self) -> Option<&'a dyn Resolver> {
        self.options.files.resolver.as_deref()
    }

    /// Once the program itself is the file in hand, opens the next prelude that has something to give.
    fn next_prelude(&mut self) -> Result {
        while self.includes.open.is_empty()
            && let Some(name) = self
                .options
                .files
                .preludes
                .get(self.includes.preludes_begun)
        {
            self.includes.preludes_begun += 1;
            self.enter(name, Some(PathBuf::new()), None)?;
        }
        Ok(())
    }

    /// `#include`, from after its name.
    pub(super) fn include(&mut self, directive: Span) -> Result {
        let (header, span) = match self.lexer.header_name() {
            Some((name, span)) => {
                self.end_directive();
                (Header::of(name), span)
            }
            None => self.with_line(|this, line| {
                let span = line
                    .last()
                    .map_or(directive, |last| line[0].span.to(last.span));
                let tokens = this.expand_line(line)?;
                Ok((this.header(&tokens), span))
            })?,
        };
        let Some(header) = header else {
            let message = "`#include` needs the name of a file, in quotes or in `<>`";
            self.damage(Code::Directive, span, message);
            return Ok(());
        };
        self.enter(header.name.as_ref(), self.own_folder(&header), Some(span))
    }

    /// The name that these tokens spell.
    pub(super) fn header(&self, tokens: &[Token]) -> Option<Header> {
        let words = tokens.iter().enumerate().flat_map(|(index, token)| {
            let is_spaced = index > 0 && token.has(Token::SPACED);
            [
                if is_spaced { " " } else { "" },
                token.spelling(&self.names),
            ]
        });
        Header::of(&words.collect::<String>())
    }

    /// `__has_include`.
    pub(super) fn has_include(&mut self, header: &Header, span: Span) -> Result<bool> {
        let folders = self.folders(self.own_folder(header));
        Ok(self.find(header.name.as_ref(), &folders, span)?.is_some())
    }

    fn own_folder(&self, header: &Header) -> Option<PathBuf> {
        let file = self.includes.files.get(self.includes.current())?;
        Some(file.path.parent().filter(|_| !header.is_angled)?.to_owned())
    }

    fn folders(&self, first: Option<PathBuf>) -> Vec<PathBuf> {
        let others = self.options.files.include_paths.iter().cloned();
        first.into_iter().chain(others).collect()
    }

    /// Goes on in another file. `site` is the operand of the `#include`; a prelude has none.
    fn enter(&mut self, name: &Path, folder: Option<PathBuf>, site: Option<Span>) -> Result {
        let (folders, span) = (self.folders(folder), site.unwrap_or_default());
        let Some(index) = self.find(name, &folders, span)? else {
            return Err(self.not_found(name, &folders, site));
        };
        let includes = &self.includes;
        let original = includes.files[index].original;
        let File { is_once, guard, .. } = includes.files[original];
        if is_once || guard.is_some_and(|guard| self.macros.is_macro(guard)) {
            return Ok(());
        }
        let is_it = |open: &Open<'_>| includes.files[open.file].original == original;
        let is_cycle = includes.open.iter().any(is_it);
        let in_prelude = includes.open.first().is_some_and(|open| open.is_prelude);
        if is_cycle && in_prelude && self.options.files.skips_cycles_in_preludes {
            return Ok(());
        }
        // A file may include itself under a condition, so a cycle is wrong only once it meets a limit.
        let limits = &self.options.limits;
        let size = includes.size + includes.files[index].source.text().len();
        if includes.open.len() >= limits.include_depth as usize {
            let limit = format!("the limit of {} nested includes", limits.include_depth);
            return Err(self.past_limit(Code::IncludeDepthLimit, is_cycle, name, &limit, span));
        } else if size > limits.source_bytes {
            return Err(self.too_large(is_cycle, name, span));
        }
        self.includes.size = size;

        let file = &self.includes.files[index];
        let base = self.sink.sources.include(Inclusion {
            source: file.source.clone(),
            splices: file.splices.clone(),
            site,
        });
        let lexer = Lexer::at_offset(file.text, base);
        let guard = self.leading_guard(lexer.clone());
        self.includes.open.push(Open {
            file: index,
            includer: std::mem::replace(&mut self.lexer, lexer),
            conditionals: self.conditionals.len(),
            guard,
            is_prelude: site.is_none(),
        });
        Ok(())
    }

    /// At the end of a file. Says whether there is another to go on with.
    #[cold]
    pub(super) fn leave_file(&mut self) -> Result<bool> {
        if self.includes.open.is_empty() {
            return Ok(false);
        }
        self.check_closed();
        if let Some(open) = self.includes.open.pop() {
            self.conditionals.truncate(open.conditionals);
            self.lexer = open.includer;
        }
        self.next_prelude().map(|()| true)
    }

    /// `#pragma once`.
    pub(super) fn include_once(&mut self) {
        let files = &self.includes.files;
        if let Some(original) = files.get(self.includes.current()).map(|file| file.original) {
            self.includes.files[original].is_once = true;
        }
    }

    fn leading_guard(&mut self, mut lexer: Lexer<'_>) -> Option<Symbol> {
        let [hash, directive, name] = [(); 3].map(|()| lexer.next(&mut self.names));
        (hash.kind == TokenKind::Hash && directive.is(sym::IFNDEF)).then_some(name.symbol)
    }

    /// After the line that ends a group of the file's outermost conditional. A file that is all one
    /// such group need not be read again, and so costs nothing however often it is included.
    pub(super) fn end_outermost_group(&mut self) {
        if let Some(open) = self.includes.open.last_mut()
            && let Some(guard) = open.guard.take()
            && self.conditionals.len() == open.conditionals
            && self.lexer.clone().next(&mut self.names).kind == TokenKind::Eof
        {
            let original = self.includes.files[open.file].original;
            self.includes.files[original].guard = Some(guard);
        }
    }

    fn find(&mut self, name: &Path, folders: &[PathBuf], span: Span) -> Result<Option<usize>> {
        let Some(resolver) = self.resolver() else {
            return Ok(None);
        };
        let root = [PathBuf::new()];
        for folder in if name.is_absolute() { &root } else { folders } {
            let path = folder.join(name);
            let found = match self.includes.by_path.get(&path) {
                Some(&known) => known,
                None => self.read(path, resolver, span)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn read(
        &mut self,
        path: PathBuf,
        resolver: &dyn Resolver,
        span: Span,
    ) -> Result<Option<usize>> {
        let bytes = resolver.read(&path).map_err(|error| {
            let message = format!("cannot read {}: {error}", quote_path(&path));
            self.damage(Code::IncludeNotFound, span, message);
            Stop
        })?;
        // The shorter name is the one to show, unless a link makes it another file's.
        let normal = normalize_path(&path);
        let found = bytes.map(|bytes| {
            let is_same = normal == path || resolver.identity(&normal) == resolver.identity(&path);
            let name = if is_same { &normal } else { &path };
            let source = Source::from_bytes(name.to_string_lossy(), &bytes);
            self.includes.add(name, source, resolver)
        });
        // A file that is read and then skipped has cost its time and memory all the same.
        let length = found.map_or(0, |index| self.includes.files[index].text.len());
        self.includes.bytes_read += BYTES_PER_SEARCH + length;
        if self.includes.bytes_read > 2 * self.options.limits.source_bytes {
            return Err(self.too_large(false, &path, span));
        }
        self.includes.by_path.insert(path, found);
        Ok(found)
    }

    #[cold]
    fn not_found(&mut self, name: &Path, folders: &[PathBuf], site: Option<Span>) -> Stop {
        let role = if site.is_some() {
            ""
        } else {
            ", which is to come before the program"
        };
        let message = format!("cannot find {}{role}", quote_path(name));
        let shown = folders.iter().take(SHOWN_FOLDERS).map(|folder| {
            let is_here = folder.as_os_str().is_empty();
            quote_path(if is_here { Path::new(".") } else { folder })
        });
        let rest = (folders.len() > SHOWN_FOLDERS).then(|| "others".to_owned());
        let mut searched: Vec<String> = shown.chain(rest).collect();
        searched.dedup();
        let report = self
            .damage(Code::IncludeNotFound, site.unwrap_or_default(), message)
            .help(match C_HEADERS.iter().any(|it| name == Path::new(it)) {
                true => {
                    "delete the line: OpenCL C has no C library, and its built-ins need no header"
                }
                false => "name its folder with `-I`, or under `include-paths` in `webcl.toml`",
            });
        if !searched.is_empty() && name.is_relative() {
            report.note(format!("it is not in {}", searched.join(" or ")));
        }
        Stop
    }

    fn too_large(&mut self, is_cycle: bool, name: &Path, span: Span) -> Stop {
        let limit = self.options.limits.source_bytes;
        let limit = format!("the limit of {limit} bytes on source size");
        self.past_limit(Code::SourceLimit, is_cycle, name, &limit, span)
    }

    #[cold]
    fn past_limit(
        &mut self,
        code: Code,
        is_cycle: bool,
        name: &Path,
        limit: &str,
        span: Span,
    ) -> Stop {
        let name = quote_path(name);
        if is_cycle {
            let message = format!("{name} includes itself in a cycle, up to {limit}");
            self.damage(Code::IncludeCycle, span, message)
                .help("start the file with `#pragma once`, or put `#ifndef` around it");
        } else {
            self.damage(
                code,
                span,
                format!("with {name}, the program passes {limit}"),
            );
        }
        Stop
    }
}

impl Header {
    /// From a name with its quotes or brackets.
    fn of(text: &str) -> Option<Self> {
        let is_angled = text.starts_with('<');
        let [open, close] = if is_angled { ['<', '>'] } else { ['"'; 2] };
        let name = text.strip_prefix(open)?.strip_suffix(close)?;
        (!name.is_empty() && !name.contains(close)).then(|| Self {
            name: name.to_owned(),
            is_angled,
        })
    }
}

fn quote_path(path: &Path) -> String {
    quote(&path.to_string_lossy())
}
