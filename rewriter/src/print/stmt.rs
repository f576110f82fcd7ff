//! Statements.

use super::expr::Level;
use super::{Printer, STATUS_BUDGET, STATUS_TRIPPED, put};
use crate::ir::walk::Jumps;
use crate::ir::{
    Call, ClearLocal, Fences, If, Items, Loop, ObjectKind, Print, RegId, Stmt, Switch, wrap,
};

/// Drivers unroll as often as they are told, so a larger count would only be a way to exhaust them.
pub(crate) const MAX_UNROLL: u32 = 1024;

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn braces(&mut self, block: &[Stmt]) {
        self.open();
        self.block(block);
        self.close();
    }

    /// The type of a register, ready for its name.
    pub(super) fn reg_declarator(&mut self, reg: RegId) {
        let reg = &self.module.regs[reg];
        if reg.volatile {
            self.push("volatile ");
        }
        self.declarator(reg.ty);
    }

    /// `reg = `, with its type if this declares it.
    pub(super) fn assign_to(&mut self, reg: RegId) {
        if self.undeclared.remove(&reg) {
            self.reg_declarator(reg);
        }
        self.reg(reg);
        self.push(" = ");
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Access(access) => self.access(access),
            Stmt::Image(op) => self.image(op),
            Stmt::If(it) => {
                self.line("");
                self.branch(it);
            }
            Stmt::Loop(it) => self.repeat(it),
            Stmt::Switch(it) => self.switch(it),
            Stmt::Items(it) => self.items(it),
            Stmt::ClearLocal(clear) => self.clear_local(clear),
            Stmt::Return => self.leave(),
            // The count makes the store rare, since GPUs pay dearly for one.
            Stmt::Progress => self.line("if (++_wcl_turns == 0u) _wcl_progress = 0;"),
            _ => {
                self.line("");
                self.simple(stmt);
                self.push(";");
            }
        }
    }

    /// A statement of one line, without its semicolon.
    fn simple(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Assign(reg, value) => {
                self.assign_to(reg);
                self.expr(value);
            }
            Stmt::AssignLanes(reg, ref lanes, value) => {
                self.reg(reg);
                self.lanes(lanes);
                self.push(" = ");
                self.expr(value);
            }
            Stmt::TwoResults {
                function,
                ref args,
                result,
                out,
            } => {
                self.assign_to(result);
                put!(self.out, "{}(", function.name());
                self.list(args);
                self.push(", &");
                self.reg(out);
                self.push(")");
            }
            Stmt::Zero(id) => {
                let object = &self.module.objects[id];
                let blob = self.blob(object.footprint(), object.align.min(crate::ir::MAX_ALIGN));
                put!(self.out, "*({blob} *)");
                self.object(id);
                put!(self.out, " = ({blob}){{{{0}}}}");
            }
            Stmt::Call(ref call) => self.call(call),
            Stmt::Print(ref it) => self.print(it),
            Stmt::Break => self.push("break"),
            Stmt::Continue => self.push("continue"),
            Stmt::Barrier { fences, .. } => self.fence("barrier", fences),
            Stmt::Fence(function, fences) => self.fence(function.name(), fences),
            Stmt::Vote(result, condition) => {
                self.assign_to(result);
                let vote = self.vote();
                put!(self.out, "{vote}(_wcl_frame, ");
                self.expr(condition);
                self.push(")");
            }
            Stmt::BudgetSpent(site) => self.report_site(STATUS_BUDGET, site),
            Stmt::Tripped(site) => self.report_site(STATUS_TRIPPED, site),
            Stmt::Fault(site, report, place) => self.fault(site, report, place),
            Stmt::Restore { reg, row, item } => {
                self.assign_to(reg);
                self.cell(row, item);
            }
            Stmt::Save { row, item, value } => {
                self.cell(row, item);
                self.push(" = ");
                self.expr(value);
            }
            _ => self.unfinished(),
        }
    }

    /// The format is the only text of the author's in the output, so all that could mean something to a
    /// preprocessor is spelt as a number.
    fn print(&mut self, it: &Print) {
        self.assign_to(it.result);
        self.push("printf(\"");
        for &byte in &it.format {
            match byte {
                b'\n' => self.push("\\n"),
                _ if byte.is_ascii_alphanumeric() || b" %.,:;=+-()[]<>!".contains(&byte) => {
                    self.out.push(byte.into())
                }
                _ => put!(self.out, "\\{byte:03o}"),
            }
        }
        self.push(if it.args.is_empty() { "\"" } else { "\", " });
        self.list(&it.args);
        self.push(")");
    }

    fn fence(&mut self, name: &str, fences: Fences) {
        let flags = match (fences.local, fences.global) {
            (false, false) => "0",
            (true, false) => "CLK_LOCAL_MEM_FENCE",
            (false, true) => "CLK_GLOBAL_MEM_FENCE",
            (true, true) => "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
        };
        put!(self.out, "{name}({flags})");
    }

    fn clear_local(&mut self, it: &ClearLocal) {
        for &(id, _) in &it.objects {
            let clear = self.clear(it.manner, it.byte);
            self.line(&format!("{clear}((local uchar *)"));
            self.object(id);
            self.push(", ");
            match self.module.objects[id].kind {
                ObjectKind::Argument { size, .. } => self.reg(size),
                _ => put!(self.out, "{}UL", self.module.objects[id].footprint()),
            }
            self.push(");");
        }
    }

    /// The first result is the function's value; the others come back through pointers.
    fn call(&mut self, call: &Call) {
        if let Some(&result) = call.results.first() {
            self.assign_to(result);
        }
        self.function_name(call.callee);
        self.push(if self.frame.is_needed {
            "(_wcl_frame"
        } else {
            "("
        });
        for &arg in &call.args {
            self.separate();
            self.expr(arg);
        }
        for &result in call.results.iter().skip(1) {
            self.separate();
            self.push("&");
            self.reg(result);
        }
        self.push(")");
    }

    /// A comma, unless a list has just begun.
    pub(super) fn separate(&mut self) {
        self.push(if self.out.ends_with('(') { "" } else { ", " });
    }

    pub(super) fn leave(&mut self) {
        let results = &self.module.functions[self.function].results;
        for (position, &result) in results.iter().enumerate().skip(1) {
            self.line(&format!("*_wcl_result{position} = "));
            self.reg(result);
            self.push(";");
        }
        self.line("return");
        if let Some(&result) = results.first() {
            self.push(" ");
            self.reg(result);
        }
        self.push(";");
    }

    fn items(&mut self, it: &Items) {
        for counter in &it.counters {
            if it.stays_scalar && it.counters.last() == Some(counter) {
                self.line("#pragma clang loop vectorize(disable)");
            }
            self.line("for (int ");
            self.reg(counter.reg);
            self.push(" = ");
            self.expr(counter.range[0]);
            self.push("; ");
            self.reg(counter.reg);
            self.push(" < ");
            self.operand(counter.range[1], Level::Sum);
            self.push("; ");
            self.reg(counter.reg);
            self.push("++)");
        }
        if it.counters.is_empty() {
            self.line("");
        }
        self.braces(&it.body);
    }

    fn branch(&mut self, it: &If) {
        self.push("if (");
        self.expr(it.condition);
        self.push(")");
        self.braces(&it.then);
        match &it.otherwise[..] {
            [] => {}
            [Stmt::If(next)] => {
                self.push(" else ");
                self.branch(next);
            }
            otherwise => {
                self.push(" else");
                self.braces(otherwise);
            }
        }
    }

    fn switch(&mut self, it: &Switch) {
        let ty = self.module.ty(it.value);
        self.line("switch (");
        self.expr(it.value);
        self.push(")");
        self.open();
        for case in &it.cases {
            for label in &case.labels {
                match (label, ty.integer()) {
                    (Some(bits), Some(scalar)) => {
                        self.line("case ");
                        self.integer(wrap((*bits).into(), scalar), ty);
                        self.push(":");
                    }
                    _ => self.line("default:"),
                }
            }
            self.braces(&case.body);
        }
        self.close();
    }

    fn repeat(&mut self, it: &Loop) {
        match it.unroll {
            Some(None) => self.line("#pragma unroll"),
            Some(Some(count @ 1..)) => {
                self.line(&format!("#pragma unroll {}", count.min(MAX_UNROLL)))
            }
            _ => {}
        }
        let fits_clause = it
            .step
            .iter()
            .all(|stmt| matches!(stmt, Stmt::Assign(..) | Stmt::AssignLanes(..)));
        let step_first = !fits_clause && Jumps::of(&it.body).continues;
        if !it.test_first {
            self.line("do");
        } else if step_first {
            // `continue` has to reach a step that is no expression, so it opens the next iteration.
            self.line("for (int _wcl_again = 0;; _wcl_again = 1)");
        } else {
            self.line("for (;");
            if let Some(condition) = it.condition {
                self.push(" ");
                self.expr(condition);
            }
            self.push(";");
            for (position, stmt) in it.step.iter().enumerate().filter(|_| fits_clause) {
                self.push(if position == 0 { " " } else { ", " });
                self.simple(stmt);
            }
            self.push(")");
        }
        self.open();
        // The side effect comes first, since the step may leave the loop.
        let (first, rest) = it
            .body
            .split_at(matches!(it.body.first(), Some(Stmt::Progress)).into());
        self.block(first);
        if step_first {
            self.line("if (_wcl_again)");
            self.braces(&it.step);
            if let Some(condition) = it.condition {
                self.line("if (!");
                self.operand(condition, Level::Postfix);
                self.push(") break;");
            }
        }
        self.block(rest);
        if !fits_clause && !step_first {
            self.block(&it.step);
        }
        self.close();
        if let (false, Some(condition)) = (it.test_first, it.condition) {
            self.push(" while (");
            self.expr(condition);
            self.push(");");
        }
    }
}
