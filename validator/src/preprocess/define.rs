//! Macro definitions, from `#define`, from the options and predefined.

use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::predefined::{PREDEFINED, Value};
use crate::Options;
use crate::diagnostic::{Code, quote};
use crate::source::{Definition, Span};
use crate::token::{Symbol, Token, TokenKind, sym};

/// What a name means to the preprocessor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Nothing,
    /// An index in [`PREDEFINED`]. Few are used, so each is parsed when it is first needed.
    Predefined(u32),
    /// An index in [`Macros::all`].
    Macro(u32),
}

pub(super) struct Macro {
    pub name: Token,
    origin: Origin,
    /// Its index in the source map's definitions, which are those of all parts of the program.
    pub mapped: u32,
    /// `None` for a macro without parentheses.
    pub parameters: Option<Box<[Parameter]>>,
    /// The last parameter takes all remaining arguments.
    pub is_variadic: bool,
    pub body: Box<[Item]>,
    /// The body is only tokens to copy.
    pub is_plain: bool,
    /// It is being expanded, so its name does not expand.
    pub is_active: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Parameter {
    name: Symbol,
    /// The body needs the argument with its macros expanded.
    pub is_expanded: bool,
}

/// One element of a macro's body.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub token: Token,
    pub role: Role,
    /// `##` joins it to the item before.
    pub is_pasted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Token,
    /// The argument with this index, expanded.
    Expanded(u32),
    /// The argument as written, because `##` is next to it.
    Raw(u32),
    /// The argument as a string.
    Stringized(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Source,
    Options,
    Predefined,
}

impl Origin {
    fn description(self) -> Option<&'static str> {
        match self {
            Origin::Source => None,
            Origin::Options => Some("defined by a `-D` option"),
            Origin::Predefined => Some("a predefined macro"),
        }
    }
}

impl Macro {
    /// Where the source defines it.
    pub fn span(&self) -> Option<Span> {
        (self.origin == Origin::Source).then_some(self.name.span)
    }

    /// C99 6.10.3 also wants the same spacing, but a warning about that would not help.
    fn is_same(&self, other: &Macro) -> bool {
        let key = |item: &Item| {
            (
                item.token.kind,
                item.token.symbol,
                item.role,
                item.is_pasted,
            )
        };
        self.parameters == other.parameters
            && self.is_variadic == other.is_variadic
            && self.body.iter().map(key).eq(other.body.iter().map(key))
    }
}

pub(super) struct Macros {
    /// By symbol. The last is always `Nothing`.
    meanings: Vec<Meaning>,
    /// Every definition so far: a macro may be undefined while its arguments are being read.
    pub all: Vec<Macro>,
    /// What `#pragma push_macro` has kept.
    pushed: FxHashMap<Symbol, Vec<Meaning>>,
}

impl Macros {
    pub fn new(options: &Options) -> Self {
        let extensions = options.usable_extensions();
        let mut meanings = vec![Meaning::Nothing; Symbol::of_predefined(0).index()];
        meanings.extend(PREDEFINED.iter().enumerate().map(|(index, predefined)| {
            match predefined.is_defined(extensions, options.profile) {
                true => Meaning::Predefined(index as u32),
                false => Meaning::Nothing,
            }
        }));
        meanings.push(Meaning::Nothing);
        Self {
            meanings,
            all: Vec::new(),
            pushed: FxHashMap::default(),
        }
    }

    pub fn push(&mut self, name: Symbol) {
        let meaning = self.meaning(name);
        self.pushed.entry(name).or_default().push(meaning);
    }

    pub fn pop(&mut self, name: Symbol) {
        if let Some(meaning) = self.pushed.get_mut(&name).and_then(Vec::pop) {
            self.set(name, meaning);
        }
    }

    #[inline]
    pub fn meaning(&self, name: Symbol) -> Meaning {
        let meaning = self.meanings.get(name.index());
        meaning.copied().unwrap_or(Meaning::Nothing)
    }

    #[inline]
    pub fn is_macro(&self, name: Symbol) -> bool {
        // The last entry stands for all later names, so that there is no branch to mispredict.
        let index = name.index().min(self.meanings.len() - 1);
        !matches!(self.meanings[index], Meaning::Nothing)
    }

    pub fn set(&mut self, name: Symbol, meaning: Meaning) {
        if self.meanings.len() < name.index() + 2 {
            self.meanings.resize(name.index() + 2, Meaning::Nothing);
        }
        self.meanings[name.index()] = meaning;
    }
}

/// What is wrong with a definition, and at which token.
type Fault = (Token, &'static str);

impl Preprocessor<'_> {
    /// `#define`, given the name and the rest of the line.
    pub(super) fn define(&mut self, name: Token, rest: &[Token]) {
        match parse(name, rest, Origin::Source) {
            Ok(definition) => self.install(definition),
            Err((token, _)) if token.kind == TokenKind::Stray => self.report_stray(token),
            Err((token, message)) => {
                self.damage(Code::MacroDefinition, token.span, message);
            }
        }
    }

    pub(super) fn define_from_options(&mut self, name: &str, value: &str) {
        let mut tokens = self.lex_apart(name, Span::default());
        let is_named = match tokens.as_slice() {
            [name, rest @ ..] if name.kind == TokenKind::Ident && !name.is(sym::DEFINED) => {
                let close = rest
                    .iter()
                    .position(|token| token.kind == TokenKind::RParen);
                rest.is_empty() || (has_parameters(rest) && close == Some(rest.len() - 1))
            }
            _ => false,
        };
        tokens.extend(self.lex_apart(&format!(" {value}"), Span::default()));
        let parsed = match is_named {
            true => parse(tokens[0], &tokens[1..], Origin::Options).map_err(|(_, fault)| fault),
            false => Err("the name of a macro must be an identifier"),
        };
        match parsed {
            Ok(definition) => self.install(definition),
            Err(fault) => {
                let option = quote(&format!("-D {name}={value}"));
                let message = format!("in the option {option}: {fault}");
                self.damage(Code::MacroDefinition, Span::default(), message);
            }
        }
    }

    /// Parses a predefined macro, and makes it an ordinary one.
    pub(super) fn load_predefined(&mut self, name: Token, text: &str) {
        let tokens = self.lex_apart(text, Span::default());
        if let Ok(definition) = parse(name, &tokens, Origin::Predefined) {
            self.add(definition);
        }
    }

    fn install(&mut self, definition: Macro) {
        let name = definition.name;
        self.check_length(name);
        if let Meaning::Predefined(index) = self.macros.meaning(name.symbol)
            && let Value::Text(text) = PREDEFINED[index as usize].value(self.options.profile)
        {
            self.load_predefined(name, text);
        }
        let earlier = match self.macros.meaning(name.symbol) {
            Meaning::Nothing => return self.add(definition),
            Meaning::Predefined(_) => Some((Origin::Predefined, name.span)),
            Meaning::Macro(index) => Some(&self.macros.all[index as usize])
                .filter(|earlier| !earlier.is_same(&definition))
                .map(|earlier| (earlier.origin, earlier.name.span)),
        };
        if let Some((origin, span)) = earlier {
            let quoted = self.quoted(name);
            let message = format!("the macro {quoted} is redefined");
            let report = self.sink.report(Code::MacroRedefined, name.span, message);
            match origin.description() {
                Some(origin) => report.note(format!("{quoted} is {origin}")),
                None => report.label(span, "the earlier definition"),
            }
            .help("`#undef` it first, or guard this definition with `#ifndef`");
        }
        self.add(definition);
    }

    fn add(&mut self, mut definition: Macro) {
        let name = definition.name.symbol;
        definition.mapped = self.sink.sources.define(Definition {
            name: self.names.text(name).into(),
            body: definition.body.iter().map(|item| item.token.span).collect(),
            origin: definition.origin.description(),
        });
        let index = self.macros.all.len() as u32;
        self.macros.all.push(definition);
        self.macros.set(name, Meaning::Macro(index));
    }
}

fn has_parameters(rest: &[Token]) -> bool {
    matches!(rest, [open, ..] if open.kind == TokenKind::LParen && !open.has(Token::SPACED))
}

fn parse(name: Token, mut rest: &[Token], origin: Origin) -> Result<Macro, Fault> {
    let mut indices = FxHashMap::default();
    let (mut parameters, mut is_variadic) = (None, false);
    if has_parameters(rest) {
        let list;
        (list, is_variadic, rest) = parse_parameters(rest, &mut indices)?;
        parameters = Some(list.into_boxed_slice());
    }
    let body = parse_body(rest, parameters.is_some().then_some(&indices))?;
    for item in &body {
        if let (Role::Expanded(index), Some(parameters)) = (item.role, &mut parameters) {
            parameters[index as usize].is_expanded = true;
        }
    }
    Ok(Macro {
        name,
        origin,
        mapped: 0,
        parameters,
        is_variadic,
        is_plain: body
            .iter()
            .all(|item| item.role == Role::Token && !item.is_pasted),
        body,
        is_active: false,
    })
}

/// From the `(`: the parameters, whether they end in `...`, and the tokens after the `)`.
fn parse_parameters<'t>(
    tokens: &'t [Token],
    indices: &mut FxHashMap<Symbol, u32>,
) -> Result<(Vec<Parameter>, bool, &'t [Token]), Fault> {
    let at = |index: usize| {
        let unclosed = (tokens[0], "this list of parameters is never closed");
        tokens.get(index).copied().ok_or(unclosed)
    };
    if at(1)?.kind == TokenKind::RParen {
        return Ok((Vec::new(), false, &tokens[2..]));
    }
    let mut parameters = Vec::new();
    let mut next = 1;
    loop {
        let token = at(next)?;
        let (name, is_variadic, length) = match token.kind {
            TokenKind::Ellipsis => (sym::VA_ARGS, true, 1),
            TokenKind::Ident if at(next + 1)?.kind == TokenKind::Ellipsis => {
                (token.symbol, true, 2)
            }
            TokenKind::Ident => (token.symbol, false, 1),
            _ => return Err((token, "expected the name of a macro parameter")),
        };
        if indices.insert(name, parameters.len() as u32).is_some() {
            return Err((token, "two parameters of this macro have the same name"));
        }
        parameters.push(Parameter {
            name,
            is_expanded: false,
        });
        let separator = at(next + length)?;
        next += length + 1;
        match separator.kind {
            TokenKind::RParen => return Ok((parameters, is_variadic, &tokens[next..])),
            _ if is_variadic => return Err((separator, "expected `)` after `...`")),
            TokenKind::Comma => {}
            _ => return Err((separator, "expected `,` or `)` after a macro parameter")),
        }
    }
}

fn parse_body(
    tokens: &[Token],
    parameters: Option<&FxHashMap<Symbol, u32>>,
) -> Result<Box<[Item]>, Fault> {
    let index_of = |token: &Token| match token.kind {
        TokenKind::Ident => parameters?.get(&token.symbol).copied(),
        _ => None,
    };
    let mut body = Vec::with_capacity(tokens.len());
    let mut rest = tokens.iter().copied().peekable();
    let mut is_pasted = false;
    while let Some(mut token) = rest.next() {
        token.flags &= !Token::LINE_START;
        let role = match token.kind {
            TokenKind::HashHash if body.is_empty() || rest.peek().is_none() => {
                return Err((token, "`##` needs a token on each side"));
            }
            TokenKind::HashHash => {
                is_pasted = true;
                continue;
            }
            TokenKind::Hash if parameters.is_some() => {
                let fault = (token, "`#` must be followed by a parameter of the macro");
                let operand = rest.next().ok_or(fault)?;
                token.span = token.span.to(operand.span);
                Role::Stringized(index_of(&operand).ok_or(fault)?)
            }
            _ => {
                let pastes = rest
                    .peek()
                    .is_some_and(|next| next.kind == TokenKind::HashHash);
                match index_of(&token) {
                    Some(index) if is_pasted || pastes => Role::Raw(index),
                    Some(index) => Role::Expanded(index),
                    None => Role::Token,
                }
            }
        };
        body.push(Item {
            token,
            role,
            is_pasted: std::mem::take(&mut is_pasted),
        });
    }
    Ok(body.into())
}
