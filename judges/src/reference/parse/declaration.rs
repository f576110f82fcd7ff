//! Types, declarators, initialisers and functions.

use super::{Name, Parsed, Parser};
use crate::reference::tree::{Function, Initializer};
use crate::reference::types::{INT, Record, Space, Type, ULONG};
use std::rc::Rc;

const IGNORED: [&str; 5] = ["const", "volatile", "restrict", "read_only", "write_only"];

/// A type, and the address space of a thing declared with it.
pub(super) type Qualified = (Type, Space);

fn space(word: &str) -> Option<Space> {
    match word {
        "private" => Some(Space::Private),
        "global" => Some(Space::Global),
        "local" => Some(Space::Local),
        "constant" => Some(Space::Constant),
        _ => None,
    }
}

impl<'s> Parser<'s> {
    /// One declaration or definition at program scope.
    pub(super) fn external(&mut self) -> Parsed<()> {
        let typedef = self.eat("typedef");
        let base = self.specifiers()?;
        let (name, (ty, space)) = self.declarator(base)?;
        if typedef {
            self.scope().names.insert(name, Name::Type(ty));
        } else if self.eat("(") {
            return self.function(name, ty);
        } else {
            self.expect("=")?;
            let initializer = self.initializer(&ty)?;
            let id = self.declare(name, ty, space);
            self.program.constants.push((id, initializer));
        }
        self.expect(";")
    }

    fn function(&mut self, name: &'s str, result: Type) -> Parsed<()> {
        self.result = Some(result.clone());
        let (_, (parameters, body)) = self.scoped(|p| {
            p.eat_void_list();
            let parameters = p.list(")", |p| {
                let base = p.specifiers()?;
                let (name, (ty, space)) = p.declarator(base)?;
                let ty = if let Type::Array(element, _) = ty {
                    Type::Pointer(element, space)
                } else {
                    ty
                };
                Ok(p.declare(name, ty, Space::Private))
            })?;
            Ok((parameters, p.statement()?))
        })?;
        let id = self.program.functions.len();
        self.program.functions.push(Function {
            parameters,
            result,
            body,
        });
        self.scope().names.insert(name, Name::Function(id));
        Ok(())
    }

    fn eat_void_list(&mut self) {
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
    }

    fn type_called(&self, word: &str) -> Option<Type> {
        match (word, self.look_up(word)) {
            (_, Some(Name::Type(ty))) => Some(ty.clone()),
            ("void", _) => Some(Type::Void),
            ("size_t" | "uintptr_t" | "event_t", _) => Some(ULONG),
            ("image2d_t", _) => Some(Type::Image),
            ("sampler_t", _) => Some(INT),
            _ => Type::named(word),
        }
    }

    pub(super) fn starts_type(&self, word: &str) -> bool {
        IGNORED.contains(&word) || space(word).is_some() || self.type_called(word).is_some()
    }

    fn qualifiers(&mut self) -> Option<Space> {
        let mut found = None;
        while IGNORED.contains(&self.peek()) || space(self.peek()).is_some() {
            found = space(self.next()).or(found);
        }
        found
    }

    pub(super) fn specifiers(&mut self) -> Parsed<Qualified> {
        let before = self.qualifiers();
        let ty = match self.next() {
            keyword @ ("struct" | "union") => self.record(keyword == "union")?,
            word => self.type_called(word).ok_or("expected a type")?,
        };
        Ok((ty, self.qualifiers().or(before).unwrap_or(Space::Private)))
    }

    fn record(&mut self, union: bool) -> Parsed<Type> {
        let packed = self.eat("__attribute__");
        if packed {
            ["(", "(", "packed", ")", ")"]
                .iter()
                .try_for_each(|token| self.expect(token))?;
        }
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            let base = self.specifiers()?;
            let declared = self.list(";", |p| p.declarator(base.clone()))?;
            members.extend(
                declared
                    .into_iter()
                    .map(|(name, (ty, _))| (name.to_string(), ty)),
            );
        }
        if packed && members.iter().any(|(_, ty)| matches!(ty, Type::Array(..))) {
            return Err("an array in a packed struct".into());
        }
        Ok(Type::Record(Rc::new(Record::new(members, union, packed))))
    }

    /// A declarator; its name is empty if it has none.
    pub(super) fn declarator(
        &mut self,
        (mut ty, mut space): Qualified,
    ) -> Parsed<(&'s str, Qualified)> {
        while self.eat("*") {
            ty = Type::Pointer(Rc::new(ty), space);
            space = self.qualifiers().unwrap_or(Space::Private);
        }
        let to_array = self.peek() == "(" && self.ahead(1) == "*";
        self.at += 2 * usize::from(to_array);
        let named = self.peek().starts_with(|c: char| c.is_alphabetic());
        let name = if named { self.next() } else { "" };
        if to_array {
            self.expect(")")?;
        }
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push(self.next().parse().map_err(|_| "expected a length")?);
            self.expect("]")?;
        }
        ty = lengths
            .into_iter()
            .rev()
            .fold(ty, |ty, length| Type::Array(Rc::new(ty), length));
        let qualified = if to_array {
            (Type::Pointer(Rc::new(ty), space), Space::Private)
        } else {
            (ty, space)
        };
        Ok((name, qualified))
    }

    /// A type in parentheses, if one comes next.
    pub(super) fn parenthesised_type(&mut self) -> Parsed<Option<Type>> {
        if self.peek() != "(" || !self.starts_type(self.ahead(1)) {
            return Ok(None);
        }
        self.at += 1;
        let base = self.specifiers()?;
        let (_, (ty, _)) = self.declarator(base)?;
        self.expect(")")?;
        Ok(Some(ty))
    }

    /// An initialiser with all of its braces and no designators.
    pub(super) fn initializer(&mut self, ty: &Type) -> Parsed<Initializer> {
        if !self.eat("{") {
            let value = self.assignment()?;
            return Ok(vec![(0, self.convert(value, ty)?)]);
        }
        let mut position = 0;
        let parts = self.list("}", |p| {
            let (base, part) = match ty {
                Type::Array(element, length) if position < *length => {
                    (position * element.size(), &**element)
                }
                Type::Record(record) if position < record.fields.len() => {
                    (record.fields[position].offset, &record.fields[position].ty)
                }
                _ => return Err("too many initialisers".into()),
            };
            position += 1;
            Ok(p.initializer(part)?
                .into_iter()
                .map(move |(offset, value)| (base + offset, value)))
        })?;
        Ok(parts.into_iter().flatten().collect())
    }
}
