//! Statements.

use super::{Parsed, Parser};
use crate::reference::tree::{Expr, Stmt};
use crate::reference::types::Type;

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Parsed<Stmt> {
        if self.starts_type(self.peek()) {
            return self.declaration();
        }
        Ok(match self.next() {
            "{" => {
                let (variables, body) = self.scoped(|p| {
                    let mut body = Vec::new();
                    while !p.eat("}") {
                        body.push(p.statement()?);
                    }
                    Ok(body)
                })?;
                Stmt::Block(variables, body)
            }
            "if" => {
                let (test, then) = (self.condition()?, Box::new(self.statement()?));
                let otherwise = if self.eat("else") {
                    Some(Box::new(self.statement()?))
                } else {
                    None
                };
                Stmt::If(test, then, otherwise)
            }
            "while" => {
                let test = Some(self.condition()?);
                Stmt::Loop {
                    test,
                    step: None,
                    body: Box::new(self.statement()?),
                    test_first: true,
                }
            }
            "do" => {
                let body = Box::new(self.statement()?);
                self.expect("while")?;
                let test = Some(self.condition()?);
                self.expect(";")?;
                Stmt::Loop {
                    test,
                    step: None,
                    body,
                    test_first: false,
                }
            }
            "for" => {
                self.expect("(")?;
                let (variables, body) = self.scoped(|p| {
                    let start = p.statement()?;
                    let (test, step) = (p.optional_before(";")?, p.optional_before(")")?);
                    Ok(vec![
                        start,
                        Stmt::Loop {
                            test,
                            step,
                            body: Box::new(p.statement()?),
                            test_first: true,
                        },
                    ])
                })?;
                Stmt::Block(variables, body)
            }
            "switch" => self.switch()?,
            "goto" => {
                let label = self.next().into();
                self.expect(";").map(|()| Stmt::Goto(label))?
            }
            label if label.starts_with(char::is_alphabetic) && self.eat(":") => {
                Stmt::Block(vec![], vec![Stmt::Named(label.into()), self.statement()?])
            }

            "break" => self.expect(";").map(|()| Stmt::Break)?,
            "continue" => self.expect(";").map(|()| Stmt::Continue)?,
            "return" => {
                let result = self.result.clone().unwrap_or(Type::Void);
                let value = self.optional_before(";")?;
                Stmt::Return(
                    value
                        .map(|value| self.convert(value, &result))
                        .transpose()?,
                )
            }
            _ => {
                self.at -= 1;
                self.optional_before(";")?
                    .map_or(Stmt::Block(vec![], vec![]), Stmt::Expr)
            }
        })
    }

    /// Labels may stand only among the statements of the switch's own block.
    fn switch(&mut self) -> Parsed<Stmt> {
        let value = self.condition()?;
        self.expect("{")?;
        let (variables, body) = self.scoped(|p| {
            let mut body = Vec::new();
            while !p.eat("}") {
                body.push(if p.eat("default") {
                    p.expect(":").map(|()| Stmt::Label(None))?
                } else if p.eat("case") {
                    let value = p.next().parse().map_err(|_| "expected a number")?;
                    p.expect(":").map(|()| Stmt::Label(Some(value)))?
                } else {
                    p.statement()?
                });
            }
            Ok(body)
        })?;
        Ok(Stmt::Switch(value, variables, body))
    }

    fn declaration(&mut self) -> Parsed<Stmt> {
        let base = self.specifiers()?;
        let declared = self.list(";", |p| {
            let (name, (ty, space)) = p.declarator(base.clone())?;
            let id = p.declare(name, ty.clone(), space);
            Ok(Stmt::Declare(
                id,
                if p.eat("=") {
                    Some(p.initializer(&ty)?)
                } else {
                    None
                },
            ))
        })?;
        Ok(Stmt::Block(vec![], declared))
    }

    fn condition(&mut self) -> Parsed<Expr> {
        self.expect("(")?;
        self.optional_before(")")?
            .ok_or_else(|| "expected a condition".into())
    }

    fn optional_before(&mut self, close: &str) -> Parsed<Option<Expr>> {
        let value = if self.peek() == close {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect(close)?;
        Ok(value)
    }
}
