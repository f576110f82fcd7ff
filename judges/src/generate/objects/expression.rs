//! Indices, lvalues, pointers and values. None has a side effect.

use super::types::{array_of, pointer_to};
use super::{Place, Site, Writer};
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;

impl Writer<'_> {
    /// A new entry of `x`.
    pub(super) fn site(&mut self, length: usize, size: usize, exact: bool) -> String {
        self.sites.push(Site {
            length,
            size,
            exact,
        });
        format!("x[{}]", self.sites.len() - 1)
    }

    /// An index into elements of `size` bytes: `length` of them if it is known.
    pub(super) fn index(&mut self, length: Option<usize>, size: usize) -> String {
        let per_item = self.items > 1 && self.dice.percent(if self.tame { 50 } else { 70 });
        match self.dice.below(10) {
            _ if self.tame && length.is_none() => {}
            0..=3 if per_item && length.is_none_or(|length| length >= self.items) => {
                return "l".into();
            }
            0 => return self.dice.below(length.unwrap_or(2)).to_string(),
            1 if !self.counters.is_empty() && !self.tame => return self.dice.pick(&self.counters),
            _ => {}
        }
        let entry = self.site(
            length.unwrap_or(self.length),
            size,
            length.is_some() && !per_item,
        );
        let cast = self.dice.pick(&[
            "", "", "", "(int)", "(int)", "(uint)", "(ulong)", "(uchar)", "(short)",
        ]);
        if per_item && !self.tame {
            format!("({cast}{entry} + l)")
        } else {
            format!("{cast}{entry}")
        }
    }

    pub(super) fn condition(&mut self) -> String {
        let entry = self.site(2, 1, true);
        match self.dice.below(4) {
            0 if self.items > 1 && !self.tame => format!("(({entry} + l) & 1)"),
            1 if !self.counters.is_empty() => {
                format!("({} == {entry})", self.dice.pick(&self.counters))
            }
            2 => format!("({entry} < 1)"),
            _ => format!("({entry} & 1)"),
        }
    }

    /// What `pointer`, of type `ty`, points to, or a neighbour of that.
    pub(super) fn through(&mut self, pointer: &str, ty: &Type) -> Place {
        let (to, space) = ty.pointee().expect("it is a pointer");
        let single = to.pointee().is_some() && self.dice.percent(70);
        let text = match self.dice.below(12) {
            _ if single => format!("(*{pointer})"),
            0 | 1 => format!("(*{pointer})"),
            2 => format!("(*({pointer} - {}))", self.index(None, to.size())),
            3 if !self.tame && !pointer.contains(['(', '&']) && pointer.starts_with(['b', 'a']) => {
                let constants = "-1 | 4 | 5 | 2147483648 | 4294967296 | 4294967295u | 4611686018427387904 | LONG_MIN";
                format!("{pointer}[{}]", self.dice.word(constants))
            }
            _ => format!("{pointer}[{}]", self.index(None, to.size())),
        };
        Place {
            text,
            ty: to.clone(),
            space,
            unaddressable: false,
        }
    }

    /// An element, a member or some lanes of `place`, or what it points to.
    fn step_into(&mut self, place: &Place) -> Option<Place> {
        let Place { text, ty, .. } = place;
        let (text, ty, unaddressable) = match ty {
            Type::Pointer(..) => return Some(self.through(text, ty)),
            Type::Array(element, length) => (
                format!("{text}[{}]", self.index(Some(*length), element.size())),
                (**element).clone(),
                false,
            ),
            Type::Record(record) => {
                let field = &record.fields[self.dice.below(record.fields.len())];
                let text = match text
                    .strip_prefix("(*")
                    .and_then(|rest| rest.strip_suffix(')'))
                {
                    Some(pointer) if !pointer.contains(['(', '*']) => {
                        format!("{pointer}->{}", field.name)
                    }
                    _ => format!("{text}.{}", field.name),
                };
                (text, field.ty.clone(), record.packed)
            }
            Type::Vector(scalar, lanes)
                if self.dice.percent(30) && !text.ends_with(char::is_alphabetic) =>
            {
                (
                    format!("{text}[{}]", self.index(Some(*lanes), scalar.size())),
                    Type::Scalar(*scalar),
                    true,
                )
            }
            Type::Vector(scalar, lanes) => {
                // Oclgrind takes lane 11 of any shuffle for uninitialised.
                let mut order: Vec<usize> = (0..*lanes).filter(|&lane| lane != 11).collect();
                self.dice.0.shuffle(&mut order);
                order.truncate(self.dice.between(1, (*lanes).min(3)));
                let name: String = match lanes {
                    ..=4 => order
                        .iter()
                        .map(|&lane| ['x', 'y', 'z', 'w'][lane])
                        .collect(),
                    _ => order
                        .iter()
                        .fold("s".into(), |name, lane| format!("{name}{lane:x}")),
                };
                (
                    format!("{text}.{name}"),
                    Type::of(*scalar, order.len()),
                    true,
                )
            }
            _ => return None,
        };
        Some(Place {
            text,
            ty,
            space: place.space,
            unaddressable: unaddressable || place.unaddressable,
        })
    }

    /// Some lvalue that `wanted` accepts, found by random walks from the variables in scope.
    pub(super) fn find(&mut self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        for _ in 0..24 {
            let count = self.variables.len();
            let recent = if self.dice.percent(50) {
                count.min(3)
            } else {
                count
            };
            let start = self.variables[count - 1 - self.dice.below(recent)].clone();
            if let Some(place) = self.descend(start, &wanted) {
                return Some(place);
            }
        }
        None
    }

    pub(super) fn descend(
        &mut self,
        mut place: Place,
        wanted: &impl Fn(&Place) -> bool,
    ) -> Option<Place> {
        let before = self.sites.len();
        let mut best = None;
        loop {
            if wanted(&place) {
                best = Some((place.clone(), self.sites.len()));
                if self.dice.percent(55) {
                    break;
                }
            }
            let Some(next) = self.step_into(&place) else {
                break;
            };
            place = next;
        }
        self.sites
            .truncate(best.as_ref().map_or(before, |(_, sites)| *sites));
        best.map(|(place, _)| place)
    }

    /// An lvalue that `wanted` accepts, now and then through a pointer made on the spot.
    pub(super) fn place(&mut self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        if self.dice.percent(40) {
            let ty = if self.dice.percent(50) {
                self.main_pointer()
            } else {
                self.any_pointer()
            };
            let pointer = self.pointer(&ty, 2);
            let start = self.through(&pointer, &ty);
            if let Some(place) = self.descend(start, &wanted) {
                return Some(place);
            }
        }
        self.find(wanted)
    }

    /// A pointer of type `ty` that takes no cast to make.
    fn plain_pointer(&mut self, ty: &Type) -> Option<String> {
        let (to, space) = ty.pointee()?;
        let decays =
            |place: &Place| matches!(&place.ty, Type::Array(element, _) if **element == *to);
        let found = self.find(|place| {
            place.ty == *ty
                || place.space == space
                    && !place.unaddressable
                    && (place.ty == *to || decays(place))
        })?;
        Some(if found.ty == *to {
            format!("(&{})", found.text)
        } else {
            found.text
        })
    }

    /// A pointer of type `ty` into some object of another type.
    fn view(&mut self, ty: &Type) -> Option<String> {
        let (_, space) = ty.pointee()?;
        let holder = self.holder();
        let is_data = |ty: &Type| match ty {
            Type::Array(element, _) => element.pointee().is_none(),
            _ => ty.pointee().is_none() && *ty != holder,
        };
        let found =
            self.find(|place| place.space == space && !place.unaddressable && is_data(&place.ty))?;
        let mut pointer = if matches!(found.ty, Type::Array(..)) {
            found.text
        } else {
            format!("&{}", found.text)
        };
        if self.dice.percent(30) {
            let bytes = self.spell(&pointer_to(&Type::Scalar(Scalar::Char), space));
            pointer = format!("(({bytes}){pointer} + {})", self.site(8, 1, false));
        } else if self.dice.percent(20) {
            pointer = format!("({}){pointer}", self.spell(&pointer_to(&Type::Void, space)));
        }
        Some(format!("(({}){pointer})", self.spell(ty)))
    }

    /// A pointer of type `ty`.
    pub(super) fn pointer(&mut self, ty: &Type, depth: usize) -> String {
        let (to, space) = ty.pointee().expect("it is a pointer");
        let (spelt, size) = (self.spell(ty), to.size());
        let to_data = to.pointee().is_none();
        let made = match if depth == 0 {
            usize::MAX
        } else {
            self.dice.below(if self.tame { 12 } else { 24 })
        } {
            0 | 1 if to_data => Some(format!(
                "({} + {})",
                self.pointer(ty, depth - 1),
                self.index(None, size)
            )),
            2..=4 => Some(format!(
                "({} ? {} : {})",
                self.condition(),
                self.pointer(ty, depth - 1),
                self.pointer(ty, depth - 1)
            )),
            5 if space == Space::Private && !matches!(to, Type::Array(..)) => {
                Some(self.literal(to))
            }
            12..=14 if to_data => self.view(ty),
            15 => {
                let (inner, away) = (
                    self.pointer(ty, depth - 1),
                    self.site(self.length, size, false),
                );
                Some(format!("({inner} + {away} - {away})"))
            }
            16 => {
                let (inner, away) = (
                    self.pointer(ty, depth - 1),
                    self.site(self.length, size, false),
                );
                Some(format!("(({spelt})(ulong)({inner} + {away}) - {away})"))
            }
            17 | 18 if to_data => {
                let (inner, step) = (
                    self.pointer(ty, depth - 1),
                    self.site(self.length, size, false),
                );
                let change = self.dice.pick(&[
                    format!(" + (short){step} * {size}"),
                    format!(" + (char){step}"),
                    " & ~15ul".into(),
                    String::new(),
                ]);
                Some(format!("(({spelt})((uintptr_t){inner}{change}))"))
            }
            19 if self.dice.percent(40) => Some(format!(
                "({} ? {} : 0)",
                self.condition(),
                self.pointer(ty, depth - 1)
            )),
            20 if space == Space::Constant && to_data => {
                Some(format!("(({spelt})\"a string to view\")"))
            }
            // Forged, if the entry is not zero. The private objects include the program's indices.
            21 if space != Space::Private && self.dice.percent(25) => {
                let (inner, tag) = (self.pointer(ty, depth - 1), self.site(2, 1, false));
                Some(format!(
                    "(({spelt})((ulong){inner} + ((ulong){tag} << {})))",
                    self.dice.pick(&[44, 48, 49, 62])
                ))
            }
            _ => None,
        };
        made.or_else(|| self.plain_pointer(ty))
            .or_else(|| {
                (space == Space::Private && !matches!(to, Type::Array(..)))
                    .then(|| self.literal(to))
            })
            .or_else(|| to_data.then(|| self.view(ty)).flatten())
            .unwrap_or_else(|| format!("(({spelt})0)"))
    }

    /// A pointer to a compound literal of elements of type `to`.
    fn literal(&mut self, to: &Type) -> String {
        let ty = array_of(to, 2);
        // Unless told, clang puts a literal in no address space, and refuses pointers to it.
        format!(
            "(({}){})",
            self.declaration(to, Space::Private, "private [2]"),
            self.initializer(&ty)
        )
    }

    fn number(&mut self, scalar: Scalar) -> String {
        let number = self.dice.between(1, 120);
        match scalar {
            Scalar::Float => format!("{}.5f", number % 20 + 1),
            Scalar::Double => format!("{}.25", number << 24),
            _ => number.to_string(),
        }
    }

    fn constant_vector(&mut self, ty: &Type) -> String {
        let count = if ty.lanes() > 4 { 1 } else { ty.lanes() };
        let lanes: Vec<String> = (0..count).map(|_| self.number(ty.element())).collect();
        format!("({})({})", self.spell(ty), lanes.join(", "))
    }

    /// An initialiser of constants, some of them left out.
    fn braces(&mut self, ty: &Type, leaf: fn(&mut Self, &Type) -> String) -> String {
        let mut parts: Vec<Type> = match ty {
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Record(record) => record.fields.iter().map(|field| field.ty.clone()).collect(),
            Type::Scalar(scalar) => return self.number(*scalar),
            Type::Vector(..) => return self.constant_vector(ty),
            _ => return leaf(self, ty),
        };
        if matches!(ty, Type::Record(record) if record.union) || self.dice.percent(10) {
            parts.truncate(1);
        }
        let parts: Vec<String> = parts.iter().map(|part| self.braces(part, leaf)).collect();
        format!("{{{}}}", parts.join(", "))
    }

    pub(super) fn initializer(&mut self, ty: &Type) -> String {
        self.braces(ty, |writer, ty| writer.pointer(ty, 1))
    }

    /// The only pointers at program scope are into the first constant array.
    pub(super) fn constant_initializer(&mut self, ty: &Type) -> String {
        self.braces(ty, |writer, _| {
            let (array, index) = (&writer.variables[0].text, writer.dice.below(writer.length));
            writer.dice.pick(&[
                array.clone(),
                format!("&{array}[{index}]"),
                format!("{array} + {index}"),
            ])
        })
    }

    /// A value of type `ty`, which is not an array.
    pub(super) fn value(&mut self, ty: &Type, depth: usize) -> String {
        if ty.pointee().is_some() {
            return self.pointer(ty, depth);
        }
        if let Some(place) = self
            .dice
            .percent(40)
            .then(|| self.find(|place| place.ty == *ty))
            .flatten()
        {
            return place.text;
        }
        match ty {
            Type::Scalar(scalar) if self.items > 1 && self.dice.percent(50) => {
                format!("({scalar})(l + {})", self.number(*scalar))
            }
            Type::Record(_) => format!("({}){}", self.spell(ty), self.initializer(ty)),
            _ => self.initializer(ty),
        }
    }
}
