//! Parses and types in one pass. There is no preprocessor, and `#pragma` lines are skipped.

mod builtin;
mod declaration;
mod expression;
mod statement;
mod typing;

use super::tree::Program;
use super::types::{Space, Type};
use std::collections::HashMap;

type Parsed<T> = Result<T, String>;

pub fn program(source: &str) -> Parsed<Program> {
    let mut parser = Parser {
        tokens: tokens(source),
        scopes: vec![Scope::default()],
        doubles: source.contains("cl_khr_fp64"),
        ..Parser::default()
    };
    let mut kernel = None;
    while !parser.peek().is_empty() {
        if parser.eat("kernel") {
            kernel = Some(parser.program.functions.len());
            // The launch has the size that `reqd_work_group_size` asks for.
            if parser.eat("__attribute__") {
                while !matches!(parser.peek(), "void" | "") {
                    parser.next();
                }
            }
        }
        parser.external().map_err(|why| {
            let near =
                &parser.tokens[parser.at.saturating_sub(8)..parser.at.min(parser.tokens.len())];
            format!("{why}, after `{}`", near.join(" "))
        })?;
    }
    parser.program.kernel = kernel
        .filter(|&k| k < parser.program.functions.len())
        .ok_or("no kernel")?;
    Ok(parser.program)
}

fn tokens(source: &str) -> Vec<&str> {
    const LONG: [&str; 21] = [
        "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=",
        "*=", "/=", "%=", "&=", "|=", "^=",
    ];
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let word = |c: char| c.is_alphanumeric() || c == '_';
        let skipped = rest.starts_with("//") || rest.starts_with("#pragma");
        let length = match first {
            _ if skipped => until(&|c| c == '\n'),
            '0'..='9' => until(&|c| !word(c) && c != '.'),
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ if word(first) => until(&|c| !word(c)),
            _ => LONG
                .iter()
                .find(|op| rest.starts_with(**op))
                .map_or(first.len_utf8(), |op| op.len()),
        };
        if !skipped {
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

#[derive(Clone)]
enum Name {
    Variable(usize),
    Function(usize),
    Type(Type),
}

#[derive(Default)]
struct Scope<'s> {
    names: HashMap<&'s str, Name>,
    variables: Vec<usize>,
}

#[derive(Default)]
struct Parser<'s> {
    tokens: Vec<&'s str>,
    at: usize,
    scopes: Vec<Scope<'s>>,
    program: Program,
    /// The result type of the function being parsed.
    result: Option<Type>,
    /// The program enables `double`.
    doubles: bool,
}

impl<'s> Parser<'s> {
    /// The next token; empty at the end.
    fn peek(&self) -> &'s str {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> &'s str {
        self.tokens.get(self.at + by).copied().unwrap_or("")
    }

    fn next(&mut self) -> &'s str {
        let token = self.peek();
        self.at += 1;
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(format!("expected `{token}`"))
        }
    }

    /// Items separated by commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn look_up(&self, name: &str) -> Option<&Name> {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.names.get(name))
    }

    fn scope(&mut self) -> &mut Scope<'s> {
        self.scopes
            .last_mut()
            .expect("the program's scope is never left")
    }

    /// Runs `inside` in a new scope, and returns that scope's variables too.
    fn scoped<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<usize>, T)> {
        self.scopes.push(Scope::default());
        let result = inside(self)?;
        Ok((self.scopes.pop().unwrap_or_default().variables, result))
    }

    fn declare(&mut self, name: &'s str, ty: Type, space: Space) -> usize {
        let id = self.program.variables.len();
        self.program.variables.push(super::tree::Variable {
            ty,
            space,
            address_taken: false,
        });
        if !name.is_empty() {
            self.scope().names.insert(name, Name::Variable(id));
        }
        if space == Space::Private {
            self.scope().variables.push(id);
        }
        id
    }
}
