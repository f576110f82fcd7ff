//! Statements and calls, in lock-step.

use std::collections::HashMap;

use super::arithmetic::truth;
use super::memory::without_padding;
use super::value::{Byte, Value};
use super::{Machine, Mask, Ran, Values};
use crate::reference::tree::{Expr, Initializer, Kind, Stmt};
use crate::reference::types::{Space, Type};

const UNSPECIFIED: &str = "a branch on an unspecified value";

/// The work-items that have left the statements now running, and where they are bound.
struct Jumps {
    broke: Mask,
    continued: Mask,
    results: Values,
    /// Those that wait at a label, by its name.
    waiting: HashMap<String, Mask>,
}

impl Jumps {
    fn lead_into(&self, statement: &Stmt) -> bool {
        !self.waiting.is_empty() && statement.has_label(&|name| self.waiting.contains_key(name))
    }
}

impl Machine<'_> {
    pub(super) fn call(&mut self, function: usize, args: &[Values], mask: Mask) -> Ran<Values> {
        let function = &self.program.functions[function];
        for (&parameter, values) in function.parameters.iter().zip(args) {
            for item in mask.items() {
                let place = self.variable(parameter, item);
                self.store(&place, &values[item]);
            }
        }
        let results = vec![self.memory.zero(&function.result); self.items];
        let mut jumps = Jumps {
            broke: Mask::NONE,
            continued: Mask::NONE,
            results,
            waiting: HashMap::new(),
        };
        let mut fell_off = self.execute(&function.body, mask, &mut jumps)?;
        // Those that jumped backward go on when the others are done.
        while jumps.lead_into(&function.body) {
            fell_off |= self.execute(&function.body, Mask::NONE, &mut jumps)?;
        }
        if !fell_off.is_empty() && function.result != Type::Void {
            self.memory.conduct.go_astray();
        }
        self.end_lives(&function.parameters, mask);
        Ok(jumps.results)
    }

    /// The work-items for which `test` holds.
    pub(super) fn test(&mut self, test: &Expr, mask: Mask) -> Ran<Mask> {
        let values = self.evaluate(test, mask)?;
        let mut holds = Mask::NONE;
        for item in mask.items() {
            if truth(&values[item], &test.ty).ok_or(UNSPECIFIED)? {
                holds.insert(item);
            }
        }
        Ok(holds)
    }

    /// Runs a statement, and returns the work-items that go on to the next.
    fn execute(&mut self, statement: &Stmt, mask: Mask, jumps: &mut Jumps) -> Ran<Mask> {
        if mask.is_empty() && !jumps.lead_into(statement) {
            return Ok(mask);
        }
        self.spend(mask)?;
        match statement {
            Stmt::Block(variables, body) => {
                self.clear(variables, mask);
                let on = body
                    .iter()
                    .try_fold(mask, |on, statement| self.execute(statement, on, jumps))?;
                self.end_lives(variables, mask);
                return Ok(on);
            }
            Stmt::Declare(variable, None) => self.clear(&[*variable], mask),
            // If `goto` repeats it, the initialiser can read what its variable last held.
            Stmt::Declare(variable, Some(initializer)) if self.is_private(*variable) => {
                self.initialize(*variable, initializer, mask)?
            }
            Stmt::Declare(..) | Stmt::Label(_) => {}
            Stmt::Expr(expr) => drop(self.evaluate(expr, mask)?),
            Stmt::If(test, then, otherwise) => {
                let taken = self.test(test, mask)?;
                let on = self.execute(then, taken, jumps)?;
                let others = mask - taken;
                return Ok(on
                    | otherwise
                        .as_ref()
                        .map_or(Ok(others), |arm| self.execute(arm, others, jumps))?);
            }
            Stmt::Loop {
                test,
                step,
                body,
                test_first,
            } => {
                return self.repeat(
                    (test.as_ref(), *test_first),
                    step.as_ref(),
                    body,
                    mask,
                    jumps,
                );
            }
            Stmt::Switch(value, variables, body) => {
                return self.switch(value, variables, body, mask, jumps);
            }
            Stmt::Named(name) => return Ok(mask | jumps.waiting.remove(name).unwrap_or_default()),
            Stmt::Goto(name) => {
                *jumps.waiting.entry(name.clone()).or_default() |= mask;
                return Ok(Mask::NONE);
            }
            Stmt::Break => jumps.broke |= mask,
            Stmt::Continue => jumps.continued |= mask,
            Stmt::Return(None) => {}
            Stmt::Return(Some(value)) => {
                let values = self.evaluate(value, mask)?;
                mask.items()
                    .for_each(|item| jumps.results[item] = values[item].clone());
            }
        }
        Ok(
            if matches!(statement, Stmt::Break | Stmt::Continue | Stmt::Return(_)) {
                Mask::NONE
            } else {
                mask
            },
        )
    }

    fn repeat(
        &mut self,
        (test, mut test_now): (Option<&Expr>, bool),
        step: Option<&Expr>,
        body: &Stmt,
        mut on: Mask,
        jumps: &mut Jumps,
    ) -> Ran<Mask> {
        let outer = (
            std::mem::take(&mut jumps.broke),
            std::mem::take(&mut jumps.continued),
        );
        let (mut finished, is_do) = (Mask::NONE, !test_now);
        while !on.is_empty() || jumps.lead_into(body) {
            if let Some(test) = test.filter(|_| test_now) {
                let staying = self.test(test, on)?;
                finished |= on - staying;
                if !test.is_plain(self.program) {
                    self.count_iterations(on - staying, 1);
                }
                on = staying;
            }
            test_now = true;
            self.count_iterations(on, 1);
            on = self.execute(body, on, jumps)? | std::mem::take(&mut jumps.continued);
            // Neither `do { } while (0)` nor an iteration that is left need count.
            if !(is_do && test.is_some_and(|test| matches!(test.kind, Kind::Constant(_)))) {
                self.count_iterations(on, 0);
            }
            step.map(|step| self.evaluate(step, on)).transpose()?;
        }
        finished |= jumps.broke;
        (jumps.broke, jumps.continued) = outer;
        Ok(finished)
    }

    /// Adds to the least (0) or the greatest (1) count of these work-items.
    fn count_iterations(&mut self, mask: Mask, which: usize) {
        for item in mask.items() {
            let counts = &mut self.iterations[self.memory.group * self.items + item];
            counts[which] += 1;
        }
    }

    fn switch(
        &mut self,
        value: &Expr,
        variables: &[usize],
        body: &[Stmt],
        mask: Mask,
        jumps: &mut Jumps,
    ) -> Ran<Mask> {
        let values = self.evaluate(value, mask)?;
        let promoted = value.ty.promoted().element();
        let mut entering = vec![Mask::NONE; body.len()];
        let mut unmatched = Mask::NONE;
        for item in mask.items() {
            let chosen = promoted.wrap(
                values[item]
                    .integer(value.ty.element())
                    .ok_or(UNSPECIFIED)?,
            );
            let case = body
                .iter()
                .position(|s| matches!(s, Stmt::Label(Some(n)) if promoted.wrap(*n) == chosen));
            match case.or_else(|| body.iter().position(|s| matches!(s, Stmt::Label(None)))) {
                Some(label) => entering[label].insert(item),
                None => unmatched.insert(item),
            }
        }
        // These declarations may be jumped over.
        self.clear(variables, mask);
        let outer = std::mem::take(&mut jumps.broke);
        let mut on = Mask::NONE;
        for (statement, entering) in body.iter().zip(entering) {
            on = self.execute(statement, on | entering, jumps)?;
        }
        self.end_lives(variables, mask);
        Ok(on | unmatched | std::mem::replace(&mut jumps.broke, outer))
    }

    fn is_private(&self, variable: usize) -> bool {
        self.program.variables[variable].space == Space::Private
    }

    fn clear(&mut self, variables: &[usize], mask: Mask) {
        for &variable in variables {
            if !self.is_private(variable) {
                continue;
            }
            for item in mask.items() {
                let home = self.home(variable, item);
                self.memory.objects[home].bytes.fill(Byte::Fresh);
            }
        }
    }

    fn end_lives(&mut self, variables: &[usize], mask: Mask) {
        for (&variable, item) in variables
            .iter()
            .flat_map(|v| mask.items().map(move |item| (v, item)))
        {
            let home = self.home(variable, item);
            self.memory.objects[home].life += 1;
        }
    }

    pub(super) fn initialize(
        &mut self,
        variable: usize,
        initializer: &Initializer,
        mask: Mask,
    ) -> Ran<()> {
        let ty = &self.program.variables[variable].ty;
        let parts = initializer
            .iter()
            .map(|(_, value)| self.evaluate(value, mask))
            .collect::<Ran<Vec<_>>>()?;
        let blank = without_padding(vec![Byte::Known(0); ty.size()], ty, true);
        for item in mask.items() {
            let mut bytes = blank.clone();
            for ((offset, expr), values) in initializer.iter().zip(&parts) {
                let value = match &values[item] {
                    Value::Pointer(pointer) if self.is_in_memory(variable) => {
                        &Value::Pointer(pointer.packed())
                    }
                    value => value,
                };
                bytes[*offset..][..expr.ty.size()]
                    .copy_from_slice(&self.memory.encode(value, &expr.ty));
            }
            let home = self.home(variable, item);
            self.memory.objects[home].bytes = bytes;
        }
        Ok(())
    }
}
