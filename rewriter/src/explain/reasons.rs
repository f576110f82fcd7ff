//! Why no launch can do without a guard, in terms of what the access itself depends on.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use webcl_validator::hir::SourceMap;

use crate::ir::flow::{Flow, Source};
use crate::ir::{CheckKind, ExprId, ExprKind, Module, RegId, SiteId, Stmt, walk};

/// Values that are looked at for one access, nearest first.
const REACH: usize = 200;

pub(super) struct Reasons<'a> {
    module: &'a Module,
    sources: &'a SourceMap,
    flow: Flow<'a>,
    /// The registers that hold what was read from memory, and those that a loop's rounds hand on.
    loaded: FxHashMap<RegId, SiteId>,
    carried: FxHashSet<RegId>,
}

/// What a value depends on, the nearest of each kind.
#[derive(Default)]
struct Causes<'a> {
    load: Option<SiteId>,
    carried: Option<&'a str>,
    is_from_float: bool,
    is_unpacked: bool,
    objects: Vec<&'a str>,
}

impl<'a> Reasons<'a> {
    pub fn new(module: &'a Module, sources: &'a SourceMap) -> Self {
        let (mut loaded, mut carried) = (FxHashMap::default(), FxHashSet::default());
        for (_, function) in module.functions.iter() {
            walk::each(&function.body, &mut |stmt| match stmt {
                Stmt::Access(access) => stmt.assigns(|reg| _ = loaded.insert(reg, access.site)),
                Stmt::Image(op) => stmt.assigns(|reg| _ = loaded.insert(reg, op.site)),
                &Stmt::Assign(reg, value) if module.mentions(value, &|read| read == reg) => {
                    _ = carried.insert(reg)
                }
                _ => {}
            });
        }
        Self {
            module,
            sources,
            flow: Flow::new(module),
            loaded,
            carried,
        }
    }

    /// `stmt` is the access, and `kind` that of its first check that stays.
    pub fn of(&self, stmt: &Stmt, kind: CheckKind) -> String {
        let (subject, value, object) = match (stmt, kind) {
            (_, CheckKind::ChannelType) => {
                return "the image is not known, nor then its channel type".to_owned();
            }
            (_, CheckKind::Alignment) => {
                return "its offset is not known to be aligned for its type".to_owned();
            }
            (Stmt::Access(access), _) => ("index", access.index, self.causes(access.base)),
            (Stmt::Image(op), _) => ("pixel", op.coordinates, Causes::default()),
            _ => return String::new(),
        };
        let causes = self.causes(value);
        match (&object.objects[..], causes.load, causes.carried) {
            _ if object.is_unpacked => "its pointer has been in memory or in an integer, so its object is found at run time".to_owned(),
            (_, Some(site), _) => {
                let span = self.module.sites[site].span;
                let (text, line) = (super::excerpt(self.sources.snippet(span)), self.sources.location(span).line());
                format!("its {subject} depends on loaded data: `{text}` on line {line}")
            }
            ([first, second, ..], ..) => format!("its pointer may lead into `{first}` or `{second}`"),
            _ if causes.is_from_float => format!("its {subject} is converted from a floating-point value"),
            (.., Some(name)) => format!("its {subject} depends on `{name}`, and no bound on what a loop makes of that keeps it inside"),
            ([name], ..) if kind == CheckKind::Bounds && !name.is_empty() => format!("nothing that a launch knows keeps its {subject} inside `{name}`"),
            _ => format!("nothing that a launch knows keeps its {subject} in range"),
        }
    }

    fn causes(&self, root: ExprId) -> Causes<'a> {
        let (module, mut causes) = (self.module, Causes::default());
        let (mut work, mut seen) = (VecDeque::from([Source::Expr(root)]), FxHashSet::default());
        for _ in 0..REACH {
            let reg = match work.pop_front() {
                None => break,
                Some(Source::Result(reg)) => reg,
                Some(Source::Expr(id)) => {
                    let kind = &module.exprs[id].kind;
                    causes.is_from_float |= module.ty(id).is_float();
                    causes.is_unpacked |= matches!(kind, ExprKind::Lookup(..));
                    if let &ExprKind::Base(object) = kind
                        && !causes.objects.contains(&&*module.objects[object].name)
                    {
                        causes.objects.push(&module.objects[object].name);
                    }
                    kind.each_operand(|operand| work.push_back(Source::Expr(operand)));
                    let &ExprKind::Reg(reg) = kind else { continue };
                    reg
                }
            };
            if seen.insert(reg) {
                let name = &*module.regs[reg].name;
                causes.load = causes.load.or(self.loaded.get(&reg).copied());
                causes.carried = causes
                    .carried
                    .or((self.carried.contains(&reg) && !name.is_empty()).then_some(name));
                work.extend(self.flow.sources[reg.index()].iter().take(REACH));
            }
        }
        causes
    }
}
